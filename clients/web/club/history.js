// A player's matches, newest first.

import { h } from "../legacy/dom.js";
import { count, ordinal } from "../legacy/format.js";
import { note, RESULT, ratingCell, scoreTable } from "../legacy/scores.js";
import { shortDate } from "./dates.js";

/** @type {Record<Protocol.PastMatch["kind"], string>} */
const KINDS = {
  race: "Race",
  ghost: "Challenge",
  practice: "Practice",
  daily: "Daily deal",
  series: "Series round",
  quick: "Quick race",
};

/** @param {Protocol.PastMatch} entry */
function describe({ kind, practice, goal, match, at, against, total }) {
  const name = practice ? "Daily deal, practice" : (KINDS[kind] ?? "Race");
  const title = goal < 104 ? `${kind === "race" ? "Sprint" : name} to ${goal}` : name;
  const unnamed = total - 1 - against.length;
  const rivals = against.flatMap((name, i) => [i ? ", " : " · ", h("bdi", "", name)]);
  return [
    match ? h("a", { href: `m/${match}` }, title) : title,
    h(
      "small",
      "muted",
      shortDate(at),
      ...rivals,
      unnamed > 0 && (against.length ? ` and ${unnamed} more` : ` · ${count(unnamed, "rival")}`),
    ),
  ];
}

/** @param {Reply<"history">} reply */
export function historyTable({ matches }) {
  if (!matches.length) return h("p", "empty", "No matches yet.");
  return scoreTable("Matches", matches, [
    ["Place", ({ place, total }) => (total > 1 ? [ordinal(place), note(`of ${total}`)] : "–")],
    ["Match", describe],
    RESULT,
    ["Moves", ({ moves }) => moves, "optional"],
    ["Rating", ratingCell],
  ]);
}
