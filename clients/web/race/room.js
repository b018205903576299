// The buttons that open the chat and the host's tools, on any screen of a match.

import { button, dialog } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { hiddenPlayers } from "./hidden-chat.js";

/** @import { Match } from "../legacy/match.js" */

/**
 * Opens the chat and the list of players over a running race.
 * @type {(match: Match, signal: AbortSignal) => HTMLElement}
 */
export function roomButton(match, signal) {
  let open = false;
  async function show() {
    const [{ chat }, { roster }] = await Promise.all([import("./chat.js"), import("./roster.js")]);
    const closed = new AbortController();
    const box = dialog(
      `Race ${match.code}`,
      chat(match, closed.signal),
      roster(match, closed.signal),
      h("p", "muted", `${count(match.state.spectators, "spectator")} watching`),
    );
    open = true;
    element.classList.remove("unread");
    box.addEventListener("close", () => {
      open = false;
      closed.abort();
    });
  }
  const element = button("Chat", show, "", "chat");
  match.listen(signal, (event) => {
    if (event.type === "chat" && !open && !hiddenPlayers().includes(event.player))
      element.classList.add("unread");
  });
  return element;
}

/**
 * Hidden from all but the hosts.
 * @type {(match: Match, signal: AbortSignal, style?: string) => HTMLElement}
 */
export function hostButton(match, signal, style = "") {
  const show = async () => (await import("./host-tools.js")).showHostTools(match);
  const element = button("Host", show, style, "crown");
  element.ariaLabel = "Host tools";
  match.render(signal, () => {
    const { phase, party, origin } = match.state;
    element.hidden = !match.hosting || origin.kind === "daily" || (phase === "finished" && !party);
  });
  return element;
}
