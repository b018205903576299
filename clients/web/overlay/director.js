// Decides which boards the big screen shows. It is pure: the same race and time give the same shot.

// Milliseconds. No shot is cut sooner than the first, however often the lead changes hands.
const [SHORTEST_SHOT, PAGE_LASTS, PAIR_LASTS] = [5000, 8000, 12_000];
const BOARDS_A_PAGE = 6;
// With this few cards left to the leader, nothing else is shown.
const HOME_STRAIGHT = 6;
// A fight for a place further down has to be closer, by this many cards a place.
const CARDS_A_PLACE = 0.5;

/**
 * A `field` shot has one page of the players, in order of joining. The others have `players`.
 * @typedef {object} Shot
 * @property {"field" | "fight" | "lead" | "finish"} kind
 * @property {string[]} players
 * @property {number} page The last page that was shown.
 * @property {number} since
 * @property {string | null} leader Who last led alone, as far as the audience has been told.
 */
/** @typedef {Pick<Protocol.Player, "player" | "status" | "home">} Row */

/** @type {(now: number) => Shot} */
export const openingShot = (now) => ({
  kind: "field",
  players: [],
  page: 0,
  since: now,
  leader: null,
});

/**
 * Cut a field into pages of nearly one size. `page` may be past the last, and wraps.
 * @type {(total: number, page: number, most?: number) => {start: number, end: number, pages: number}}
 */
export function pageOf(total, page, most = BOARDS_A_PAGE) {
  const pages = Math.max(1, Math.ceil(total / most));
  /** @param {number} number */
  const edge = (number) => Math.ceil((number * total) / pages);
  return { start: edge(page % pages), end: edge((page % pages) + 1), pages };
}

/**
 * The shot to show now, which is `shot` itself until there is a reason to cut.
 * @param {Shot} shot
 * @param {{players: Row[], total: number, goal: number}} race Its players in order of place.
 * @param {number} now
 * @returns {Shot}
 */
export function direct(shot, { players, total, goal }, now) {
  const [age, racing] = [now - shot.since, players.filter(({ status }) => status === "racing")];
  if (total <= 2 || !racing.length || age < SHORTEST_SHOT) return shot;
  const [first, second] = players;
  const leader = first.home > (second?.home ?? 0) ? first.player : shot.leader;
  /** @type {(kind: Shot["kind"], rows: Row[], page?: number) => Shot} */
  const cut = (kind, rows, page = shot.page) => {
    return { kind, players: rows.map(({ player }) => player), page, since: now, leader };
  };

  if (shot.leader && leader !== shot.leader) return cut("lead", players.slice(0, 2));
  const lasts = shot.kind === "field" ? PAGE_LASTS : PAIR_LASTS;
  // A leader who is stuck near the goal does not keep the screen for good.
  const closing = goal - racing[0].home <= HOME_STRAIGHT;
  if (closing && shot.kind !== "finish" && (shot.kind !== "field" || age >= lasts))
    return cut("finish", racing.slice(0, 2));
  if (age < lasts) return shot;
  if (shot.kind === "field" && racing.length > 1) return cut("fight", closestFight(racing));
  return cut("field", [], shot.page + 1);
}

/** @param {Row[]} racing */
function closestFight(racing) {
  const costs = racing.slice(1).map((row, i) => racing[i].home - row.home + i * CARDS_A_PLACE);
  const best = costs.indexOf(Math.min(...costs));
  return racing.slice(best, best + 2);
}
