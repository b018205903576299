// A match's chat: its lines, and the field to send one.

import { form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { nameTag } from "../ui/players.js";
import { loadStyle } from "../ui/router.js";

/** @import { Match } from "../net/match.js" */

loadStyle("room");

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
export function chat(match, signal) {
  const lines = h("div");
  const log = h("div", { class: "chat", role: "log", tabindex: 0, "aria-label": "Chat" }, lines);
  const input = h("input", {
    "aria-label": "Message",
    placeholder: "Say something",
    maxlength: 200,
    autocomplete: "off",
  });

  /** @type {Protocol.ChatLine[]} */
  let source = [];
  match.render(signal, () => {
    // Joining again brings a new list, which may hold lines that were missed.
    if (source !== match.state.chat) lines.replaceChildren();
    source = match.state.chat;
    for (const line of source.slice(lines.children.length)) {
      lines.append(h("p", "", nameTag(line), h("bdi", "", line.text)));
    }
  });

  async function send() {
    const text = input.value;
    if (!text.trim()) return;
    input.value = "";
    await match.ask("chat", { text }).catch((error) => {
      input.value ||= text;
      throw error;
    });
  }
  return h("div", "stack", log, form("row joined", send, input, h("button", "button", "Send")));
}
