// Everyone whom a host can act on, spectators too, each with what this host may do to them.

import { button, confirmThen } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { nameTag } from "../legacy/players.js";
import { server } from "../net/connection.js";
import { roleOf } from "./roles.js";

/** @import { Match } from "../legacy/match.js" */
/** @typedef {Who & {where: string, role: string, muted?: boolean}} Person */

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
export function peopleList(match, signal) {
  const list = h("ul", { class: "lines people", "aria-label": "People" });
  match.renderChanges(
    signal,
    () => [everyone(match), match.state.phase],
    () => fill(list, ...everyone(match).map((person) => line(match, person))),
  );
  return list;
}

/**
 * A guest who stands in has no list of the party, and knows only of those who race or chat.
 * @type {(match: Match) => Person[]}
 */
function everyone(match) {
  const { state, party } = match;
  const over = state.phase === "finished";
  /** @type {Map<string, Person>} */
  const people = new Map();
  /** @type {(who: Who & {muted?: boolean}, where: string) => void} */
  function add({ player, name, kind, muted }, where) {
    const known = people.get(player) ?? { player, name, kind, where, role: roleOf(match, player) };
    people.set(player, { ...known, muted: muted ?? known.muted });
  }
  const removed = new Set(party?.removed.map(({ player }) => player));
  const seated = over
    ? []
    : state.players.filter((x) => !removed.has(x.player) && x.ended !== "removed");
  // Not by place, or the rows would move under the host's finger.
  for (const row of [...seated].sort((a, b) => a.name.localeCompare(b.name))) {
    const doing = state.phase === "racing" && row.status !== "racing" ? "done" : "playing";
    add(row, row.connected || row.kind !== "person" ? doing : "away");
  }
  for (const row of party?.members ?? []) add(row, row.connected ? "here" : "away");
  for (const row of party?.guests ?? []) add(row, "guest");
  for (const row of party ? [] : state.chat) add(row, "guest");
  for (const row of party?.removed ?? []) add(row, "removed");
  return [...people.values()];
}

/** @type {(match: Match, person: Person) => HTMLElement} */
function line(match, person) {
  const { player, role, where, muted } = person;
  return h(
    "li",
    "",
    nameTag(person),
    role && h("span", "chip role", role),
    h("span", "muted grow", muted ? `${where}, muted` : where),
    h("div", "row", ...(player === server.player ? [] : tools(match, person))),
  );
}

/** @type {(match: Match, person: Person) => Child[]} */
function tools(match, { player, name, kind = "person", role, where, muted }) {
  const own = roleOf(match, server.player);
  const party = match.state.party ?? "";
  /** @type {(text: string, label: string, action: () => unknown) => HTMLElement} */
  const tool = (text, label, action) =>
    Object.assign(button(text, action, "chip"), { ariaLabel: label });
  const kick = () => match.ask("kick", { player });
  const handOver = () => match.ask("hand_over", { player });

  if (where === "removed") {
    const readmit = () => server.ask("readmit", { party, player });
    return [own !== "stand-in" && tool("Let back in", `Let ${name} back in`, readmit)];
  }
  if (kind !== "person" && !match.party?.members.some((x) => x.player === player))
    return [tool("Remove", `Remove ${name}`, kick)];
  if (role && own !== "owner") return [];

  const cohost = role !== "co-host";
  const askKick = () =>
    confirmThen(
      "Remove this player?",
      `${name} can't join any race of this party.`,
      "Remove",
      kick,
    );
  const askHandOver = () =>
    confirmThen("Hand the party over?", `${name} owns it from now on.`, "Hand over", handOver);
  const silence = muted ? "Unmute" : "Mute";
  const passes = own !== "co-host" && ["playing", "done"].includes(where);
  return [
    own !== "host" &&
      tool(silence, `${silence} ${name}`, () => match.ask("mute", { player, muted: !muted })),
    tool("Remove", `Remove ${name}`, askKick),
    own === "owner" &&
      tool(
        cohost ? "Make co-host" : "Dismiss",
        cohost ? `Make co-host: ${name}` : `Dismiss ${name} as co-host`,
        () => server.ask("cohost", { party, player, cohost }),
      ),
    (own === "owner" || passes) &&
      tool("Hand over", `Hand over to ${name}`, own === "owner" ? askHandOver : handOver),
  ];
}
