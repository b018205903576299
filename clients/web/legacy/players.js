// How a player is shown, wherever that is.

import { prepareFor, showsSomething, skeleton } from "../base/look-alikes.js";
import { server } from "../net/connection.js";
import { hasOwnId, hue, idMark } from "../ui/names.js";
import { select } from "./controls.js";
import { fill, h } from "./dom.js";
import { clock } from "./format.js";
import { teamBadge } from "./teams.js";

/** @type {[number, string][]} */
const BOT_LEVELS = ["Beginner", "Casual", "Steady", "Quick", "Expert"].map((name, i) => [
  i + 1,
  `${i + 1} · ${name}`,
]);

/** A menu of the bots' levels. `level` gives the one that is chosen. */
export function botLevelMenu(first = 3) {
  const element = select(BOT_LEVELS, first, () => {});
  element.ariaLabel = "The bot's level";
  return { element, level: () => BOT_LEVELS[element.selectedIndex][0] };
}

export const STATUS_NAMES = {
  racing: "Racing",
  finished: "Finished",
  resigned: "Resigned",
  timed_out: "Out of time",
  stopped: "Stopped",
  removed: "Removed",
};

/** @type {WeakMap<Element, Who>} */
const tagged = new WeakMap();
let markingDue = false;

/** Add the mark to each name in the page that looks like another player's, or like nothing. */
export async function markNamesakes() {
  markingDue = false;
  const elements = [...document.querySelectorAll(".name-tag")];
  // Offline, names are still compared, by what is known without the table.
  await prepareFor(elements.map((tag) => tagged.get(tag)?.name ?? "")).catch(() => {});
  /** @type {Map<string, Set<string>>} */
  const bearers = new Map();
  const tags = elements.flatMap((tag) => {
    const who = tagged.get(tag);
    if (!who) return [];
    const key = `${who.kind ?? "person"} ${skeleton(who.name)}`;
    const players = bearers.get(key) ?? new Set();
    bearers.set(key, players.add(who.player));
    return { tag, who, players };
  });
  for (const { tag, who, players } of tags) {
    if ((players.size > 1 || !showsSomething(who.name)) && !tag.querySelector(".mark"))
      tag.firstElementChild?.after(h("span", "mark", idMark(who.player)));
  }
}

/** @param {Who} who */
export function nameTag(who) {
  const { player, name, kind, team } = who;
  const tag = h(
    "span",
    `name-tag ${hue(player)} ${team ? "plain" : ""}`,
    h("bdi", "", name),
    !!team && teamBadge(team),
    player === server.player && h("small", "own", "you"),
    kind && kind !== "person" && h("small", "", kind),
  );
  if (hasOwnId(who)) tagged.set(tag, who);
  if (!markingDue) requestAnimationFrame(markNamesakes);
  markingDue = true;
  return tag;
}

/**
 * A name within a sentence, marked like any other if it has a look-alike.
 * @param {Who} who
 */
export function nameInText(who) {
  const tag = nameTag(who);
  tag.classList.add("in-text");
  return fill(tag, tag.firstChild);
}

/**
 * A finisher's time, or what became of the others.
 * @param {Standing} row
 */
export const resultOf = ({ status, ended, time }) =>
  status === "finished" ? clock(time ?? 0) : STATUS_NAMES[ended ?? status];

export function progressBar() {
  const filled = h("div");
  /** @param {number} share */
  const set = (share) => filled.style.setProperty("width", `${100 * share}%`);
  return { element: h("div", "bar", filled), set };
}
