// The "How to play" help: the rules in four pictures, and the controls.

import { cardRow } from "./card-art.js";
import { dialog } from "./controls.js";
import { h } from "./dom.js";
import "../css/help.css";

/** @type {[string, string, string, Card[]][]} */
const LESSONS = [
  [
    "Bring every card home",
    "The first card dealt sets the base rank. Build eight foundations up from it by suit, round past King to Ace. A sprint ends sooner, at 26 or 52 cards.",
    "spaced",
    ["QH", "KH", "AH", "2H"],
  ],
  [
    "Build down, in any suit",
    "Move one card at a time onto the next rank up. A King goes on an Ace.",
    "piled",
    ["9S", "8D", "7D"],
  ],
  [
    "Make room",
    "Each of four cells holds any card. An empty pile takes only the rank that it shows: the one under the base.",
    "spaced",
    ["cell", "4C", "J"],
  ],
  [
    "Draw with care",
    "You go through the stock once. A tap or a click plays a card to its best place; drag it to choose.",
    "spaced",
    ["??", "5D"],
  ],
];

const KEYS = [
  ["Q…I A…K", "play the card of pile 1–8, 9–16"],
  ["1…4 X", "play a cell's card, or the waste's"],
  ["Shift", "with one of those: pick the card up, then press the key of where it goes"],
  ["← ↑ → ↓ Enter", "go to any place, and play its card"],
  ["C B", "the picked card to a cell, or home"],
  ["Space", "draw"],
  ["Z", "undo"],
  ["V", "send home all that can go"],
  ["N", "hint, when playing alone"],
  ["M", "sound off or on"],
];

export const howToPlay = () =>
  h(
    "ol",
    "lessons",
    ...LESSONS.map(([title, text, style, cards]) =>
      h(
        "li",
        "",
        h("div", "picture felt", cardRow(style, cards)),
        h("h3", "", title),
        h("p", "muted", text),
      ),
    ),
  );

export function showHelp() {
  const keys = KEYS.map(([names, effect]) =>
    h("li", "", h("span", "", ...names.split(" ").map((name) => h("kbd", "", name))), effect),
  );
  dialog(
    "How to play",
    howToPlay(),
    h(
      "p",
      "muted",
      "Cards tinted gold can go home next. Hover over a card, or hold it, to see its twin in blue. ",
      "A right click sends it to a cell. The published rules leave open whether piles wrap and ",
      "what fills an empty one: both are played here as in PySolFC.",
    ),
    h("ul", { class: "keys", "aria-label": "Keys" }, ...keys),
  ).classList.add("wide");
}
