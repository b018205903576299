// The chat, the players and the host's tools, in a dialog over a running race.

import { button, confirmThen, dialog } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";

import { styled } from "../ui/router.js";

/** @import { Match } from "../net/match.js" */

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
export function roomButton(match, signal) {
  let open = false;
  async function show() {
    const [{ chat }, { roster }] = await Promise.all([
      styled(import("./chat.js")),
      import("./roster.js"),
    ]);
    const closed = new AbortController();
    const box = dialog(
      `Race ${match.code}`,
      chat(match, closed.signal),
      roster(match, closed.signal),
      h("p", "muted", `${count(match.state.spectators, "spectator")} watching`),
      match.hosting && hostTools(match, closed.signal),
    );
    open = true;
    element.classList.remove("unread");
    box.addEventListener("close", () => {
      open = false;
      closed.abort();
    });
  }
  const element = button("Chat", show, "", "chat");
  match.listen(signal, ({ type }) => type === "chat" && !open && element.classList.add("unread"));
  return element;
}

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
function hostTools(match, signal) {
  const lock = button("Lock", () => match.ask("lock", { locked: !match.state.locked }));
  match.render(signal, () => {
    lock.ariaPressed = `${match.state.locked}`;
  });
  const end = () =>
    confirmThen("End the race?", "Everyone is placed as they stand now.", "End it", () =>
      match.ask("end"),
    );
  return h("div", "row", lock, button("End the race", end));
}
