// The screen that watching and replaying share: boards, with the standings beside them.

import { fill, h, setText } from "../legacy/dom.js";
import { mount } from "../legacy/mount.js";
import { brand, commonTools } from "../legacy/page.js";
import { nameTag, resultOf } from "../legacy/players.js";
import "../css/viewer.css";

/** @import { Gallery } from "./gallery.js" */

const MOST_RANKED = 64;
// A longer list is set in tighter rows, and in two columns where there is room.
const ROOMY_ROWS = 16;

/**
 * @param {object} parts
 * @param {string} parts.title
 * @param {Gallery} parts.gallery
 * @param {Child[]} parts.side
 * @param {Child[]} [parts.facts]
 * @param {Child} [parts.footer]
 */
export function showViewer({ title, gallery, side, facts = [], footer }) {
  const header = h(
    "div",
    "viewer-head",
    brand(),
    h("h1", "", title),
    h("div", "row grow", ...facts),
    h("div", "row controls", ...gallery.controls),
    h("div", "row tight", ...commonTools()),
  );
  const screen = h("div", "screen", header, gallery.element, footer);
  mount(title, h("main", "viewer felt", screen, h("div", "side panel", ...side)));
}

/**
 * The order of the race. Its buttons stay put while names move, so that no click is lost.
 * @param {(player: string) => void} choose
 */
export function ranking(choose) {
  const element = h("ol", { class: "ranking", "aria-label": "Places" });
  function line() {
    const [place, name, result] = [h("b"), h("span", "grow"), h("span")];
    const pick = h("button", { onclick: () => choose(parts.player) }, place, name, result);
    const gap = h("span", "gap");
    const parts = { place, name, result, gap, player: "", element: h("li", "", pick, gap) };
    return parts;
  }
  /** @type {ReturnType<typeof line>[]} */
  const lines = [];

  /**
   * @param {Standing[]} rows In order of place. Places that are missing are marked as a gap.
   * @param {number} [total]
   * @param {Set<string>} [onScreen] The players whose boards are shown.
   */
  function update(rows, total = rows.length, onScreen = new Set()) {
    const shown = rows.filter((row, i) => i < MOST_RANKED || onScreen.has(row.player));
    for (const spare of lines.splice(shown.length)) spare.element.remove();
    element.classList.toggle("long", total > ROOMY_ROWS);
    element.style.setProperty("--rows", `${Math.ceil(shown.length / 2)}`);
    const partial = shown.length < total;
    for (const [i, row] of shown.entries()) {
      lines[i] ??= line();
      const parts = lines[i];
      if (!parts.element.parentNode) element.append(parts.element);
      if (parts.player !== row.player) fill(parts.name, nameTag(row));
      parts.player = row.player;
      setText(parts.place, row.place);
      setText(parts.result, row.status === "finished" ? resultOf(row) : row.home);
      const skipped = partial ? (shown[i + 1]?.place ?? total + 1) - row.place - 1 : 0;
      setText(parts.gap, skipped > 0 ? `${skipped} more` : "");
      parts.element.classList.toggle("shown", onScreen.size < total && onScreen.has(row.player));
    }
  }
  return { element, update };
}
