// The list of a race's players and of the others who are there, with the host's buttons for bots.

import { button, iconButton } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { botLevelMenu, nameTag, STATUS_NAMES } from "../legacy/players.js";
import { roleOf } from "./roles.js";

/** @import { Match } from "../legacy/match.js" */
/** @typedef {Who & {role: string, state: string, removable?: boolean}} Line */

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
export function roster(match, signal) {
  const list = h("ul", { class: "lines roster", tabindex: 0, "aria-label": "Players" });
  const { element: levels, level } = botLevelMenu();
  const bots = h(
    "div",
    "row joined",
    levels,
    button("Add a bot", () => match.ask("add_bot", { level: level() }), "", "plus"),
  );

  match.renderChanges(
    signal,
    () => [linesOf(match), match.state.total, match.hosting],
    () => {
      const { players, total, phase } = match.state;
      bots.hidden = !match.hosting || phase !== "lobby";
      fill(
        list,
        ...linesOf(match).map((each) => line(match, each)),
        total > players.length && h("li", "muted", `and ${count(total - players.length, "other")}`),
        !total && h("li", "muted", "Nobody has joined yet."),
      );
    },
  );
  return h("div", "stack", list, bots);
}

/** @type {(match: Match) => Line[]} */
function linesOf(match) {
  const { players, total, phase, waiting_for: awaited = [] } = match.state;
  const inLobby = phase === "lobby";
  const rows = inLobby ? players : [...players].sort((a, b) => a.name.localeCompare(b.name));
  const seated = new Set(rows.map(({ player }) => player));
  // With only a part of the rows, there is no telling who has no seat.
  const members = total > rows.length ? [] : (match.party?.members ?? []);
  const others = members.filter(({ player, connected }) => connected && !seated.has(player));
  return [
    ...rows.map((row) => ({
      player: row.player,
      name: row.name,
      kind: row.kind,
      team: row.team,
      role: roleOf(match, row.player),
      state: stateOf(row, phase),
      removable: inLobby && match.hosting && (row.level !== null || row.kind === "ghost"),
    })),
    ...others.map(({ player, name }) => ({
      player,
      name,
      role: roleOf(match, player),
      state: inLobby && awaited.includes(player) ? "Not in yet" : "Watching",
    })),
  ];
}

/** @type {(row: Protocol.Player, phase: string) => string} */
function stateOf({ kind, connected, ready, status, ended }, phase) {
  if (kind === "person" && !connected && status === "racing") return "Away";
  if (phase !== "lobby") return STATUS_NAMES[ended ?? status];
  return ready ? "Ready" : "Not ready";
}

/** @type {(match: Match, line: Line) => HTMLElement} */
function line(match, who) {
  const { player, name, role, state, removable } = who;
  return h(
    "li",
    "",
    h("div", "row grow", nameTag(who), role && h("span", "chip role", role)),
    removable && iconButton(`Remove ${name}`, () => match.ask("kick", { player }), "close"),
    h("span", state === "Ready" ? "chip good" : "chip", state),
  );
}
