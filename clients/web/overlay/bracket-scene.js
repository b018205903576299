// A tournament's bracket on the big screen. One that is too tall rolls by, a screen at a time.

import { h } from "../legacy/dom.js";
import { bracket } from "../tournament/bracket.js";
import "../css/tournament.css";

/** @import { Programme } from "./programme.js" */

const SCREEN_LASTS = 7000;
// Of a screen's height, so that a heat which one screen cuts is whole on the next.
const STEP = 0.75;

/** @type {(programme: Programme, start: number) => import("./big-screen.js").Scene} */
export function bracketScene(programme, start) {
  const rounds = bracket(Infinity);
  const element = h("div", { class: "tournament draw", inert: true }, rounds.element);
  let [version, screen] = [-1, 0];

  /** @param {number} now */
  function update(now) {
    const state = programme.listing.tournament;
    if (state && state.version !== version) {
      version = state.version;
      rounds.draw(state, "");
      // Its links hold codes, and nobody is there to follow them.
      for (const link of element.querySelectorAll("a")) link.remove();
    }
    const step = element.clientHeight * STEP;
    const screens = 1 + Math.ceil((element.scrollHeight - element.clientHeight) / step);
    const due = Math.floor((now - start) / SCREEN_LASTS) % screens;
    if (due !== screen) element.scrollTo({ top: due * step, behavior: "smooth" });
    screen = due;
  }
  return { element, update };
}
