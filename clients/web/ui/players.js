// How a player is shown, wherever that is.

import { server } from "../net/connection.js";
import { h } from "./dom.js";
import { clock } from "./format.js";

/** @type {[number, string][]} */
export const BOT_LEVELS = ["Beginner", "Casual", "Steady", "Quick", "Expert"].map((name, i) => [
  i + 1,
  `${i + 1} · ${name}`,
]);

export const STATUS_NAMES = {
  racing: "Racing",
  finished: "Finished",
  resigned: "Resigned",
  timed_out: "Out of time",
};

/** @type {Map<string, number>} */
const hues = new Map();

/**
 * The class that gives a player one colour on every screen.
 * @param {string} player
 */
export function hue(player) {
  if (!hues.has(player)) hues.set(player, hues.size % 8);
  return `hue-${hues.get(player)}`;
}

/** @param {Pick<Standing, "player" | "name" | "kind">} row */
export const nameTag = ({ player, name, kind }) =>
  h(
    "span",
    `name-tag ${hue(player)}`,
    h("bdi", "", name),
    player === server.player && h("small", "", "you"),
    kind && kind !== "person" && h("small", "", kind),
  );

/**
 * A finisher's time, or what became of the others.
 * @param {Standing} row
 */
export const resultOf = ({ status, time }) =>
  status === "finished" ? clock(time ?? 0) : STATUS_NAMES[status];

export function progressBar() {
  const filled = h("div");
  /** @param {number} share */
  const set = (share) => filled.style.setProperty("width", `${100 * share}%`);
  return { element: h("div", "bar", filled), set };
}
