// The list of a race's players, with the host's buttons to add, remove and hand over.

import { server } from "../net/connection.js";
import { button, confirmThen, iconButton, select } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { BOT_LEVELS, nameTag, STATUS_NAMES } from "../ui/players.js";

/** @import { Match } from "../net/match.js" */

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
export function roster(match, signal) {
  const list = h("ul", { class: "lines roster", tabindex: 0, "aria-label": "Players" });
  let level = 3;
  const levels = select(BOT_LEVELS, level, (chosen) => {
    level = chosen;
  });
  levels.ariaLabel = "The bot's level";
  const bots = h(
    "div",
    "row joined",
    levels,
    button("Add a bot", () => match.ask("add_bot", { level }), "", "plus"),
  );

  let drawn = "";
  match.render(signal, () => {
    const { players, total, host, phase } = match.state;
    bots.hidden = !match.hosting || phase !== "lobby";
    // Rebuilding the list for each move in a race would swallow clicks on its buttons.
    const rows =
      phase === "lobby" ? players : players.toSorted((a, b) => a.name.localeCompare(b.name));
    const key = JSON.stringify([
      host,
      total,
      rows.map((row) => [row.player, row.name, stateOf(row, phase)]),
    ]);
    if (key === drawn) return;
    drawn = key;
    fill(
      list,
      ...rows.map((row) => line(match, row)),
      total > rows.length && h("li", "muted", `and ${count(total - rows.length, "other")}`),
      !total && h("li", "muted", "Nobody has joined yet."),
    );
  });
  return h("div", "stack", list, bots);
}

/** @type {(row: Protocol.Player, phase: string) => string} */
function stateOf({ kind, connected, ready, status }, phase) {
  if (kind === "person" && !connected && status === "racing") return "Away";
  if (phase !== "lobby") return STATUS_NAMES[status];
  return ready ? "Ready" : "Not ready";
}

/** @type {(match: Match, row: Protocol.Player) => HTMLElement} */
function line(match, row) {
  const { player, name, kind } = row;
  const managed = match.hosting && player !== server.player;
  const state = stateOf(row, match.state.phase);
  const kick = () => match.ask("kick", { player });
  const askKick = () =>
    confirmThen("Remove this player?", `${name} can't come back to this race.`, "Remove", kick);
  return h(
    "li",
    "",
    nameTag(row),
    h("span", "muted grow", player === match.state.host && "host"),
    managed &&
      kind === "person" &&
      iconButton(`Make ${name} the host`, () => match.ask("hand_over", { player }), "crown"),
    managed && iconButton(`Remove ${name}`, kind === "person" ? askKick : kick, "close"),
    h("span", state === "Ready" ? "chip good" : "chip", state),
  );
}
