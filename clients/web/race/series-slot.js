// Adds the series' table to the lobby and results of one of its rounds.

import { notify } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { styled } from "../ui/router.js";

/** @import { Match } from "../net/match.js" */

/**
 * Holds the place of the series' table, if the match is a round of one. Other races never load it.
 * @type {(match: Match, loaded: (series: Reply<"series">, headline: Child[]) => void) => Child}
 */
export function seriesSlot({ state: { origin } }, loaded) {
  const code = origin.kind === "series" && origin.ref;
  if (!code) return null;
  const slot = h("div");
  styled(import("../club/series.js")).then(
    ({ seriesPanel }) => slot.append(seriesPanel(code, loaded)),
    notify,
  );
  return slot;
}
