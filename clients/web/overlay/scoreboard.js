// The overlay's list of places. The leaders stay, and the rest of a long list takes turns under them.

import { fill, h, setText } from "../legacy/dom.js";
import { nameTag, progressBar } from "../legacy/players.js";
import { hue } from "../ui/names.js";
import { pageOf } from "./director.js";

const LEADERS_KEPT = 3;
const PAGE_LASTS = 6000;

/**
 * @typedef {object} Entry
 * @property {Who} who
 * @property {number | string} place
 * @property {number | string} figure
 * @property {number} [share] Of the way to the goal.
 */

/** @param {Entry} entry */
function line({ who }) {
  const [place, figure, bar] = [h("b", "rank"), h("b", "amount"), progressBar()];
  return {
    place,
    figure,
    bar,
    element: h("li", hue(who.player), place, nameTag(who), figure, bar.element),
  };
}

export function scoreboard() {
  const [list, more] = [h("ol", { "aria-label": "Places" }), h("p", "more")];
  /** @type {Map<string, ReturnType<typeof line>>} */
  let lines = new Map();

  /**
   * @param {Entry[]} entries In order of place.
   * @param {number} total How many there are, with those that the server did not send.
   * @param {number} room How many lines fit.
   * @param {number} age For how long the list has been up.
   */
  function update(entries, total, room, age) {
    const kept = entries.length > room ? Math.min(LEADERS_KEPT, room - 1) : 0;
    const rest = entries.slice(kept);
    const { start, end } = pageOf(
      rest.length,
      Math.floor(Math.max(0, age) / PAGE_LASTS),
      room - kept,
    );
    const before = lines;
    lines = new Map();
    for (const [i, entry] of [...entries.slice(0, kept), ...rest.slice(start, end)].entries()) {
      const key = JSON.stringify([entry.who.player, entry.who.name, entry.who.team]);
      const parts = before.get(key) ?? line(entry);
      lines.set(key, parts);
      setText(parts.place, entry.place);
      setText(parts.figure, entry.figure);
      parts.bar.set(entry.share ?? 0);
      parts.bar.element.hidden = entry.share === undefined;
      parts.element.classList.toggle("after-gap", start > 0 && i === kept);
    }
    if (`${[...before.keys()]}` !== `${[...lines.keys()]}`)
      fill(list, ...[...lines.values()].map(({ element }) => element));
    setText(more, lines.size < total ? `${total} in all` : "");
  }
  return { element: h("div", "places", list, more), update };
}
