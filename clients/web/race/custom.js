// Dialogs that ask for a seed or a number of rounds before a lobby opens.

import { dialog, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {(settings: Fields<"create">) => unknown} Opener */

/** @type {(title: string, about: string, choice: HTMLElement, open: () => unknown) => void} */
function ask(title, about, choice, open) {
  const submit = h("button", "button primary", "Open the lobby");
  dialog(title, h("p", "muted", about), form("stack", open, choice, submit));
}

/** @param {Opener} open */
export function chooseDeal(open) {
  const seed = h("input", { required: true, maxlength: 200, placeholder: "Any word" });
  const about = "The same seed always deals the same cards. Players see that you chose it.";
  ask("Choose the deal", about, field("Seed", seed), () => open({ seed: seed.value }));
}

/** @param {Opener} open */
export function chooseSeries(open) {
  const rounds = h("input", { type: "number", required: true, min: 2, max: 50, value: 3 });
  const about =
    "Several deals from one link, with points by place. People can arrive late or miss a round.";
  ask("Play a series", about, field("Rounds", rounds), () => open({ rounds: +rounds.value }));
}
