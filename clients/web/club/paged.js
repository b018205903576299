// A long list from the server, a page at a time.

import { iconButton } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import "../css/club.css";

/**
 * @template {{total: number}} Page
 * @param {(paging: {offset: number, limit: number}) => Promise<Page>} ask
 * @param {number} limit
 * @param {(reply: Page) => Child} draw
 * @returns the list's element, and the reply that gave its first page
 */
export async function paged(ask, limit, draw) {
  const [list, range] = [h("div"), h("span", { class: "muted", role: "status" })];
  const back = iconButton("Previous page", () => back.ariaDisabled || load(shown - limit), "back");
  const next = iconButton("Next page", () => next.ariaDisabled || load(shown + limit), "forward");
  const pager = h("div", "row pager", back, range, next);
  let shown = 0;

  /** @param {number} offset */
  async function load(offset) {
    const reply = await ask({ offset, limit });
    const { total } = reply;
    shown = offset;
    fill(list, draw(reply));
    setText(range, `${offset + 1}–${Math.min(offset + limit, total)} of ${total}`);
    back.ariaDisabled = offset ? null : "true";
    next.ariaDisabled = offset + limit < total ? null : "true";
    pager.hidden = total <= limit;
    return reply;
  }
  return { element: h("div", "paged", list, pager), first: await load(0) };
}

/**
 * A page of a board, with the player's own row added if it is on another.
 * @template {Who & {place: number}} Row
 * @param {{rows: Row[], you: Row | null}} reply
 */
export function withOwnRow({ rows, you }) {
  if (!you || rows.some(({ player }) => player === you.player)) return rows;
  return you.place < rows[0]?.place ? [you, ...rows] : [...rows, you];
}
