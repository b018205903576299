// How the teams of one race stand.

import { fill, h } from "../legacy/dom.js";
import { scoreTable } from "../legacy/scores.js";
import { scoreText, teamsOf, teamTag } from "../legacy/teams.js";

/** @import { Match } from "../legacy/match.js" */

/** @type {(teams: Omit<Protocol.TeamRow, "won">[], own?: number | null) => HTMLElement} */
export const teamTable = (teams, own) =>
  scoreTable("Teams", teams, [
    ["#", (row) => row.place],
    ["Team", (row) => teamTag(row.team, row.team === own)],
    ["Size", (row) => row.size],
    ["Score", (row) => h("b", "", scoreText(row.score))],
  ]);

/**
 * The table, kept current. Nothing in a race without teams.
 * @type {(match: Match, signal: AbortSignal) => Child}
 */
export function liveTeamTable(match, signal) {
  if (!match.state.settings.teams) return null;
  const slot = h("div", "team-table");
  const teams = () => teamsOf(match.state);
  match.renderChanges(signal, teams, () => fill(slot, teamTable(teams(), match.you?.team)));
  return slot;
}
