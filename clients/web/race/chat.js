// The chat: its lines, the field to send one, and hiding someone's lines for oneself.

import { button, form, iconButton } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { nameTag } from "../legacy/players.js";
import { server } from "../net/connection.js";
import { hiddenPlayers, hideChat } from "./hidden-chat.js";
import "../css/room.css";

/** @import { Match } from "../legacy/match.js" */

/**
 * The latest field, from which the next screen's takes over a half-typed line.
 * @type {{input: HTMLInputElement, codes: unknown[]} | undefined}
 */
let last;

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
export function chat(match, signal) {
  const [lines, hidden] = [h("div"), h("div", "row muted hidden-chat")];
  const log = h("div", { class: "chat", role: "log", tabindex: 0, "aria-label": "Chat" }, lines);
  const input = messageField(match);

  /** @type {(player: string, hide: boolean) => () => void} */
  const hiding = (player, hide) => () => {
    hideChat(player, hide);
    source = [];
    draw();
  };
  /** @param {Protocol.ChatLine} line */
  const paragraph = (line) =>
    h(
      "p",
      "",
      line.player !== server.player &&
        iconButton(`Hide what ${line.name} says`, hiding(line.player, true), "eye"),
      nameTag(line),
      h("bdi", "", line.text),
    );

  /** @type {Protocol.ChatLine[]} */
  let source = [];
  let drawn = 0;
  function draw() {
    const { chat } = match.state;
    if (source === chat && drawn === chat.length) return;
    // Joining again brings a new list, which may hold lines that were missed.
    if (source !== chat) lines.replaceChildren();
    const unwanted = new Set(hiddenPlayers());
    const fresh = chat.slice(source === chat ? drawn : 0);
    lines.append(...fresh.filter(({ player }) => !unwanted.has(player)).map(paragraph));
    [source, drawn] = [chat, chat.length];
    const names = new Map(
      chat.filter((x) => unwanted.has(x.player)).map((x) => [x.player, x.name]),
    );
    const offers = [...names].map(([id, name]) =>
      button(`Show ${name}`, hiding(id, false), "quiet"),
    );
    fill(hidden, names.size > 0 && "Hidden for you:", ...offers);
  }
  match.render(signal, draw);

  async function send() {
    const text = input.value;
    if (!text.trim()) return;
    input.value = "";
    await match.ask("chat", { text }).catch((error) => {
      input.value ||= text;
      throw error;
    });
  }
  const sender = form("row joined", send, input, h("button", "button", "Send"));
  return h("div", "stack", log, hidden, sender);
}

/** @param {Match} match */
function messageField(match) {
  const input = h("input", { "aria-label": "Message", maxlength: 200, autocomplete: "off" });
  input.placeholder = "Say something";
  const codes = [match.code, match.state.party].filter(Boolean);
  if (last?.input.value && last.codes.some((code) => codes.includes(`${code}`))) {
    input.value = last.input.value;
    if (last.input === document.activeElement) queueMicrotask(() => input.focus());
  }
  last = { input, codes };
  return input;
}
