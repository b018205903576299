// What the overlay's panel says at any moment: a heading, the clock, and its lines.

import { clock, count } from "../legacy/format.js";
import { resultOf } from "../legacy/players.js";
import { scoreText, teamName, teamsOf } from "../legacy/teams.js";
import { LEADERS, WHOLE_FIELD } from "../net/live-boards.js";
import { findHeat, isOnHold } from "../tournament/words.js";

/** @import { Programme } from "./programme.js" */
/** @import { Entry } from "./scoreboard.js" */

/**
 * @typedef {object} Card
 * @property {string} heading
 * @property {string} [time]
 * @property {Entry[]} entries
 * @property {number} total
 * @property {[string, string][]} [teams] Each team's name and figure, best first.
 */

/** @type {(state: MatchState, listing: Programme["listing"], now: number) => Card} */
export function raceCard(state, { tournament }, now) {
  const { phase, players, total, settings, starts_at: start } = state;
  const waiting = phase === "lobby" || start === null;
  const rows = phase === "finished" || total <= WHOLE_FIELD ? players : players.slice(0, LEADERS);
  /** @type {(row: Protocol.Player) => Entry} */
  const entry = (row) => {
    const { place, home, status } = row;
    if (waiting) return { who: row, place: "", figure: row.ready ? "Ready" : "" };
    const figure = status === "finished" ? resultOf(row) : home;
    const gaveUp = phase !== "finished" && status === "resigned";
    return {
      who: row,
      place,
      figure: gaveUp ? `Out · ${home}` : figure,
      share: home / settings.goal,
    };
  };
  const teams = teamsOf(state).map(
    (team) =>
      /** @type {[string, string]} */ (
        waiting
          ? [teamName(team.team), count(team.size, "player")]
          : [`${team.place}. ${teamName(team.team)}`, scoreText(team.score)]
      ),
  );
  const card = { entries: rows.map(entry), total, teams };
  if (phase === "finished") {
    const hold = tournament && isOnHold(tournament) ? " · Paused" : "";
    return { ...card, heading: (waiting ? "Not raced" : "Results") + hold };
  }
  if (waiting) return { ...card, heading: "Next race" };
  // The clock is as late as the boards are.
  const elapsed = now - settings.spectator_delay * 1000 - start;
  if (elapsed < 0) return { ...card, heading: "Starts in", time: clock(999 - elapsed) };
  const time = clock(Math.min(elapsed, (state.ends_at ?? Infinity) - start));
  const heat = tournament && findHeat(tournament, state.match);
  return { ...card, heading: heat?.name ?? `First to ${settings.goal}`, time };
}

/**
 * A party's table, or a tournament's entrants or final places. Nothing if there is none to show.
 * @type {(listing: Programme["listing"], now: number) => Card | undefined}
 */
export function tableCard({ party, tournament }, now) {
  if (party?.table.length) {
    const { table, rounds, counted } = party;
    return {
      heading: rounds ? `After round ${counted} of ${rounds}` : `After ${count(counted, "race")}`,
      entries: table.map((row) => ({ ...row, who: row, figure: count(row.points, "pt") })),
      total: table.length,
      teams: party.teams?.map((x) => [`${x.place}. ${teamName(x.team)}`, count(x.points, "pt")]),
    };
  }
  if (!tournament) return;
  const { phase, cancelled, standings, entrants, starts_at: start } = tournament;
  if (cancelled) return { heading: "Called off", entries: [], total: 0 };
  if (phase === "finished") {
    const entries = standings.map((row) => ({ who: row, place: row.place, figure: "" }));
    return { heading: "Final places", entries, total: entries.length };
  }
  const entries = entrants
    .filter(({ status }) => status === "in")
    .map((row) => ({ who: row, place: "", figure: row.seed ? `seed ${row.seed}` : "" }));
  const card = { entries, total: entries.length };
  if (phase === "running") return { ...card, heading: tournament.paused ? "Paused" : "Still in" };
  if (start === null) return { ...card, heading: "Sign-up" };
  return { ...card, heading: "Starts in", time: clock(999 + start - now) };
}
