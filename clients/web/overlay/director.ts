// Decides which boards the big screen shows. It is pure: the same race and time give the same shot.

import { shareOfGoal } from "../race/goals";

// Milliseconds. No shot is cut sooner than the first, however often the lead changes hands.
const [SHORTEST_SHOT, PAGE_LASTS, PAIR_LASTS] = [5000, 8000, 12_000];
const BOARDS_A_PAGE = 6;
// With this few cards left to the leader, nothing else is shown.
const HOME_STRAIGHT = 6;
// A fight for a place further down has to be closer, by this many cards a place.
const CARDS_A_PLACE = 0.5;

/** A `field` shot has one page of the players, in order of joining. The others have `players`. */
export interface Shot {
  kind: "field" | "fight" | "lead" | "finish";
  players: string[];
  /** The last page that was shown. */
  page: number;
  since: number;
  /** Who last led alone, as far as the audience has been told. */
  leader: string | null;
}

type Row = Pick<Protocol.Player, "player" | "status" | "home" | "goal">;

export const openingShot = (now: number): Shot => ({
  kind: "field",
  players: [],
  page: 0,
  since: now,
  leader: null,
});

/** Cut a field into pages of nearly one size. `page` may be past the last, and wraps. */
export function pageOf(total: number, page: number, most = BOARDS_A_PAGE) {
  const pages = Math.max(1, Math.ceil(total / most));
  const edge = (number: number) => Math.ceil((number * total) / pages);
  return { start: edge(page % pages), end: edge((page % pages) + 1), pages };
}

/** How many more cards `behind` needs for the share of the goal that `ahead` has. */
export const gap = (ahead: Row, behind: Row) =>
  Math.round((shareOfGoal(ahead) - shareOfGoal(behind)) * behind.goal);

/** The shot to show now, which is `shot` until there is a reason to cut. `players` are in order. */
export function direct(shot: Shot, race: { players: Row[]; total: number }, now: number): Shot {
  const { players, total } = race;
  const [age, racing] = [now - shot.since, players.filter(({ status }) => status === "racing")];
  if (total <= 2 || !racing.length || age < SHORTEST_SHOT) return shot;
  const [first, second] = players;
  const leader = !second || gap(first, second) > 0 ? first.player : shot.leader;
  const cut = (kind: Shot["kind"], rows: Row[], page = shot.page): Shot => {
    return { kind, players: rows.map(({ player }) => player), page, since: now, leader };
  };

  if (shot.leader && leader !== shot.leader) return cut("lead", players.slice(0, 2));
  const lasts = shot.kind === "field" ? PAGE_LASTS : PAIR_LASTS;
  // A leader who is stuck near the goal does not keep the screen for good.
  const closing = racing[0].goal - racing[0].home <= HOME_STRAIGHT;
  if (closing && shot.kind !== "finish" && (shot.kind !== "field" || age >= lasts))
    return cut("finish", racing.slice(0, 2));
  if (age < lasts) return shot;
  if (shot.kind === "field" && racing.length > 1) return cut("fight", closestFight(racing));
  return cut("field", [], shot.page + 1);
}

function closestFight(racing: Row[]) {
  const costs = racing.slice(1).map((row, i) => gap(racing[i], row) + i * CARDS_A_PLACE);
  const best = costs.indexOf(Math.min(...costs));
  return racing.slice(best, best + 2);
}
