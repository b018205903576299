// The strip of progress bars: everyone in a small race, else the leaders and the neighbours.

import type { ComponentChildren } from "preact";
import type { Match } from "../net/match";
import { shownName } from "../text/bots";
import { clock, number } from "../text/format";
import { isolate, rich, t } from "../text/messages";
import { hue, teamHue } from "../ui/colours";
import { Name, TeamTag } from "../ui/names";
import { Bar } from "../ui/panels";
import { RacerMarks } from "./form";
import { hasHandicaps, shareOfGoal } from "./goals";
import { Reactions } from "./reactions";
import { statusOf } from "./roster";
import { scoreText, teamsOf } from "./teams";

/** A field that fits is shown whole. Of a larger one, fewer rows are easier to read. */
const [MOST_TILES, TILES_OF_LARGE_FIELD] = [8, 6];
const MOST_TEAMS = 3;
/** On a small screen, more than this many tiles take two rows. */
const ONE_ROW = 4;
/** With more than this many across, a phone has room only for what matters most. */
const ROOMY = 2;

/** The `count` rows that matter most to someone at this place, in their own order. */
function nearest<R extends { place: number }>(rows: R[], own: R | undefined, count: number) {
  const place = own?.place ?? 1;
  const wanted = [1, place - 1, place + 1, 2, 3];
  const interest = (row: R) => {
    if (row === own) return -1;
    const index = wanted.indexOf(row.place);
    return index < 0 ? wanted.length + Math.abs(row.place - place) : index;
  };
  const chosen = new Set([...rows].sort((a, b) => interest(a) - interest(b)).slice(0, count));
  return rows.filter((row) => chosen.has(row));
}

/** The player's own count moves with the board, ahead of the server's word. */
const homeOf = ({ you, seat }: Match, row: Protocol.Player) =>
  row.player === you?.player && seat ? seat.home : row.home;

/** Until somebody has played a card home, the order is only that of the seats. */
export const isLevel = (match: Match) =>
  match.state.players.every((row) => homeOf(match, row) <= 1 && row.status === "racing");

interface TileProps {
  look: string;
  title?: string;
  place: number;
  figure: ComponentChildren;
  share: number;
  marks?: ComponentChildren;
  children: ComponentChildren;
}

const Tile = ({ look, title, place, figure, share, marks, children }: TileProps) => (
  <li class={`rival ${look}`} title={title}>
    <b>{number(place)}</b>
    {children}
    {marks}
    <span class="count">{figure}</span>
    <Bar share={share} />
  </li>
);

/** A crowded strip leaves it out. */
const unit = (words: ComponentChildren) => <i>{words}</i>;

/** What the place goes by. Where that is the moves, the bar alone shows the cards home. */
function figureOf({ state, you, seat }: Match, row: Protocol.Player, home: number) {
  const isDone = row.status === "finished";
  if (state.settings.rank_by === "moves") {
    const count = row.player === you?.player && seat ? seat.moves : row.moves;
    const moves = rich("race.rival.moves", { count, unit });
    return [isDone && "✓ ", moves];
  }
  if (isDone) return ["✓", row.penalty > 0 && <span>{penaltyText(row)}</span>];
  return hasHandicaps(state)
    ? rich("race.rival.ofOwn", { home, goal: row.goal, unit })
    : number(home);
}

const penaltyText = ({ penalty }: Protocol.Player) =>
  t("race.figure.penalty", { time: clock(penalty) });

function Rival({ match, row }: { match: Match; row: Protocol.Player }) {
  const [home, status] = [homeOf(match, row), statusOf(row, "racing")];
  const isOwn = row.player === match.you?.player;
  return (
    <Tile
      look={`${hue(row.player)} is-${status} ${isOwn ? "you" : ""}`}
      title={t("race.rival", { name: isolate(shownName(row)), status: t(`race.status.${status}`) })}
      place={row.place}
      figure={figureOf(match, row, home)}
      share={shareOfGoal({ home, goal: row.goal })}
      // A player in trouble needs no badge to know it.
      marks={<RacerMarks row={isOwn && row.form === "trouble" ? { ...row, form: null } : row} />}
    >
      <Name who={row} />
    </Tile>
  );
}

export function Rivals({ match }: { match: Match }) {
  const { state, you } = match;
  const allTeams = teamsOf(state);
  const ownTeam = allTeams.find(({ team }) => team === you?.team);
  const teams = nearest(allTeams, ownTeam, MOST_TEAMS);
  // In a large field, pushes may leave the player's own row out.
  const others = state.players.filter(({ player }) => player !== you?.player);
  const field = [...others, ...(you ? [you] : [])].sort((a, b) => a.place - b.place);
  const room = state.total <= MOST_TILES ? MOST_TILES : TILES_OF_LARGE_FIELD - teams.length;
  const rows = nearest(field, you, room);
  const tiles = teams.length + rows.length;
  const across = tiles > ONE_ROW ? Math.min(Math.ceil(tiles / 2), ONE_ROW) : tiles;
  const size = tiles > ONE_ROW ? "two-rows" : "";
  return (
    <>
      <ol
        class={`rivals ${size} ${across > ROOMY ? "crowded" : ""} ${isLevel(match) ? "all-level" : ""}`}
        style={{
          "--tiles": tiles,
          "--across": across,
          "--lanes": tiles > ONE_ROW ? Math.ceil(tiles / 2) : tiles,
        }}
        aria-label={t("race.places")}
      >
        {teams.map((row) => (
          <Tile
            key={row.team}
            look={`team ${teamHue(row.team)} ${row === ownTeam ? "you" : ""}`}
            place={row.place}
            figure={scoreText(row.score)}
            share={shareOfGoal(row)}
          >
            <TeamTag team={row.team} />
          </Tile>
        ))}
        {rows.map((row) => (
          <Rival key={row.player} match={match} row={row} />
        ))}
      </ol>
      <Reactions match={match} except={rows} most={1} />
    </>
  );
}
