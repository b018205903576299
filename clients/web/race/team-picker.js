// The lobby's teams: who is on which, a way to change sides, and the host's button to balance.

import { button, notify, select } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { nameTag } from "../legacy/players.js";
import { TEAM_RULE, teamHue, teamName, teamsOf, teamTag } from "../legacy/teams.js";

/** @import { Match } from "../legacy/match.js" */

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
export function teamPicker(match, signal) {
  const [cards, warning] = [h("div", "team-cards"), h("p", { role: "status" })];
  const balance = button("Balance by rating", () => match.ask("balance_teams"));
  const heading = h("div", "row spread", h("h2", "", "Teams"), balance);
  const element = h("section", "panel", heading, cards, warning, h("p", "muted", TEAM_RULE));
  const { state } = match;

  function draw() {
    const teams = Array.from({ length: state.settings.teams ?? 0 }, (_, i) => i + 1);
    const focused = cards.querySelector(":focus")?.ariaLabel;
    element.hidden = !teams.length;
    balance.hidden = !match.hosting;
    fill(warning, "Everyone is on one team, so no team can win.");
    warning.hidden = state.total < 2 || teamsOf(state).length > 1;
    fill(cards, ...teams.map((team) => card(match, team, teams, draw)));
    for (const control of cards.querySelectorAll("select, button"))
      if (control instanceof HTMLElement && control.ariaLabel === focused) control.focus();
  }
  match.renderChanges(
    signal,
    () => [
      [state.settings.teams, teamsOf(state), match.hosting, match.you?.team],
      state.settings.teams && state.players.map(({ player, name, team }) => [player, name, team]),
    ],
    draw,
  );
  return element;
}

/** @type {(match: Match, team: number, teams: number[], redraw: () => void) => HTMLElement} */
function card(match, team, teams, redraw) {
  const members = match.state.players.filter((row) => row.team === team);
  const size = teamsOf(match.state).find((row) => row.team === team)?.size ?? 0;
  const own = match.you?.team === team;
  const join = button("Join", () => match.ask("team", { team }));
  join.ariaLabel = `Join ${teamName(team)}`;

  /** @param {Protocol.Player} row */
  function mover({ player, name }) {
    const options = teams.map((x) => /** @type {[number, string]} */ ([x, teamName(x)]));
    const menu = select(options, team, (to) =>
      match.ask("team", { team: to, player }).catch((error) => {
        notify(error);
        redraw();
      }),
    );
    menu.ariaLabel = `The team of ${name}`;
    return menu;
  }
  return h(
    "div",
    { class: `team-card ${teamHue(team)}`, role: "group", "aria-label": teamName(team) },
    h("div", "row spread", teamTag(team, own), match.seated && !own && join),
    ...members.map((row) => h("div", "row spread", nameTag(row), match.hosting && mover(row))),
    size > members.length && h("p", "muted", `and ${count(size - members.length, "other")}`),
    !size && h("p", "muted", "Nobody yet"),
  );
}
