// Tables of players and their figures.

import { server } from "../net/connection.js";
import { h } from "./dom.js";
import { clock } from "./format.js";
import { nameTag, STATUS_NAMES } from "./players.js";
import "../css/results.css";

/**
 * A heading, a row's cell, and a class for both.
 * @template R
 * @typedef {[string, (row: R) => Child | Child[], string?]} Column
 */

/**
 * The first column is a place, and the second names the row.
 * @template {object} R
 * @param {string} label
 * @param {R[]} rows
 * @param {Column<R>[]} columns
 */
export function scoreTable(label, rows, columns) {
  /** @param {R} row */
  const line = (row) =>
    h(
      "tr",
      "player" in row && row.player === server.player ? "you" : "",
      ...columns.map(([, cell, style], i) =>
        h(i === 1 ? "th" : "td", { class: style, scope: i === 1 && "row" }, ...[cell(row)].flat()),
      ),
    );
  const headings = columns.map(([name, , style]) => h("th", { class: style, scope: "col" }, name));
  return h(
    "div",
    { class: "scrolling", tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      "standings",
      h("thead", "", h("tr", "", ...headings)),
      h("tbody", "", ...rows.map(line)),
    ),
  );
}

/** @param {Child} text */
export const note = (text) => text && h("small", "muted", text);

/** @param {Who} row */
export const profileLink = (row) =>
  (row.kind ?? "person") === "person"
    ? h("a", { class: "person", href: `p/${row.player}` }, nameTag(row))
    : nameTag(row);

/** @type {Column<Who & {place: number}>[]} */
export const PLACE_AND_PLAYER = [
  ["#", (row) => row.place],
  ["Player", profileLink],
];

/** @type {Column<Outcome>} */
export const RESULT = [
  "Result",
  ({ status, ended, time, home }) =>
    time === null
      ? [`${home} home`, note(STATUS_NAMES[ended ?? status].toLowerCase())]
      : clock(time),
];

/** @type {(rating: number, provisional: boolean) => string} */
export const ratingText = (rating, provisional) => `${rating}${provisional ? "?" : ""}`;

/** @param {Protocol.RatingChange | Protocol.PastMatch} [verdict] */
export function ratingCell(verdict) {
  if (verdict?.too_fast) return note("too fast");
  if (!verdict || verdict.rating === null || verdict.change === null) return "–";
  const { rating, change } = verdict;
  const provisional = "provisional" in verdict && verdict.provisional;
  const signed = `${change < 0 ? "−" : "+"}${Math.abs(change)}`;
  return [ratingText(rating, provisional), h("small", change < 0 ? "problem" : "gain", signed)];
}
