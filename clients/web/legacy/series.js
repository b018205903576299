// The running table of a series, or of a party's evening.

import { server } from "../net/connection.js";
import { h } from "./dom.js";
import { count, ordinal } from "./format.js";
import { nameInText } from "./players.js";
import { PLACE_AND_PLAYER, scoreTable } from "./scores.js";
import { teamTag, teamVerdict } from "./teams.js";

/** @import { Column } from "./scores.js" */

const ROUNDS_SHOWN = 4;

/** @type {(label: string, table: Protocol.SeriesRow[]) => HTMLElement} */
export function seriesTable(label, table) {
  if (!table.length) {
    return h("p", "muted", "Each race gives a point for playing and one for each player beaten.");
  }
  return scoreTable(label, table, [...PLACE_AND_PLAYER, ...roundsAndPoints(table)]);
}

/**
 * The teams' part of the table, which goes first. Nothing unless a race had teams.
 * @type {(table: Protocol.SeriesRow[], teams?: Protocol.TeamTotal[]) => Child}
 */
export function seriesTeams(table, teams) {
  if (!teams) return null;
  const own = ownTeam(table);
  return scoreTable("The teams' points", teams, [
    ["#", (row) => row.place],
    ["Team", (row) => teamTag(row.team, row.team === own)],
    ...roundsAndPoints(teams),
  ]);
}

/** @param {Protocol.SeriesRow[]} table */
const ownTeam = (table) => table.find(({ player }) => player === server.player)?.team;

/** @typedef {Pick<Protocol.SeriesRow, "places" | "points">} Total */

/** @type {(table: Total[]) => Column<Total>[]} */
function roundsAndPoints(table) {
  /** @type {Column<Total>[]} */
  const rounds = table[0].places.map((_, i, all) => [
    `R${i + 1}`,
    (row) => (row.places[i] ? ordinal(row.places[i]) : "–"),
    i < all.length - 2 ? "round optional" : "round",
  ]);
  return [...rounds.slice(-ROUNDS_SHOWN), ["Points", (row) => h("b", "", row.points)]];
}

/**
 * Who has won it, or how far it has come. One who is `uncounted` has no share in their team's win.
 * @type {(table: Protocol.SeriesRow[], played: number, rounds: number, teams?: Protocol.TeamTotal[], uncounted?: boolean) => Child[]}
 */
export function seriesHeadline(table, played, rounds, teams = [], uncounted = false) {
  if (!played) return [`A series of ${count(rounds, "round")}`];
  if (played < rounds) return [`After round ${played} of ${rounds}`];
  if (teams.length > 1) {
    const best = teams.filter(({ place, points }) => place === 1 && points > 0);
    return [
      teamVerdict(
        best.map(({ team }) => team),
        " the series",
        uncounted ? null : ownTeam(table),
      ),
    ];
  }
  const winners = table.filter(({ place, points }) => place === 1 && points > 0);
  if (!winners.length) return ["Nobody won the series"];
  if (winners.length > 1) return [`${winners.length} players share the series`];
  return winners[0].player === server.player
    ? ["You won the series!"]
    : [nameInText(winners[0]), " wins the series"];
}
