// How a team is shown, wherever that is: always by its letter, and with a colour besides.

import { h } from "./dom.js";

export const TEAM_RULE =
  "A team gains a point for each rival that one of its players beats, loses one for each who " +
  "beats them, and divides the sum by the square root of its size.";

/** @param {number} team */
const letter = (team) => String.fromCharCode(64 + team);

/** @param {number} team */
export const teamName = (team) => `Team ${letter(team)}`;

/** @param {number} team */
export const teamHue = (team) => `hue-${team - 1}`;

/** @param {number} team */
export const teamBadge = (team) =>
  h(
    "span",
    { class: `team-badge ${teamHue(team)}`, role: "img", "aria-label": teamName(team) },
    letter(team),
  );

/** @type {(team: number, own?: boolean) => HTMLElement} */
export const teamTag = (team, own) =>
  h(
    "span",
    `name-tag team-tag ${teamHue(team)}`,
    h("bdi", "", teamName(team)),
    own && h("small", "own", "yours"),
  );

/** @param {number} score */
export const scoreText = (score) =>
  `${score < 0 ? "−" : score > 0 ? "+" : ""}${Math.abs(score).toFixed(2)}`;

/**
 * A push leaves `teams` out once the host has turned them off, and the state keeps the last.
 * @param {MatchState} state
 */
export const teamsOf = (state) => (state.settings.teams && state.teams) || [];

/**
 * @param {number[]} winners
 * @param {string} prize What they won, such as " the series".
 * @param {number | null} [own]
 */
export function teamVerdict(winners, prize, own) {
  if (!winners.length) return `No team wins${prize}`;
  if (winners.length > 1)
    return `Teams ${winners.map(letter).join(" and ")} share${prize || " the win"}`;
  return winners[0] === own ? `Your team wins${prize}!` : `${teamName(winners[0])} wins${prize}`;
}
