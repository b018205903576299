// The split times on the results page.

import { notify, panel } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { clock } from "../legacy/format.js";
import { note, PLACE_AND_PLAYER, scoreTable } from "../legacy/scores.js";
import { gapText } from "./splits.js";

/** @import { Match } from "../legacy/match.js" */
/** @import { Column } from "../legacy/scores.js" */

/**
 * Hidden unless somebody reached a mark before the goal.
 * @param {Match} match
 */
export function splitsPanel(match) {
  const content = h("div", "stack");
  const element = panel("Splits", content);
  element.hidden = true;
  match.ask("splits").then(({ marks, players, best }) => {
    const timesOf = new Map(players.map(({ player, times }) => [player, times]));
    const rows = (match.state.standings ?? [])
      .map((row) => ({ ...row, times: timesOf.get(row.player) ?? [] }))
      .filter(({ times }) => times.length);
    if (!rows.length || marks[0] === match.state.settings.goal) return;
    /** @type {Column<typeof rows[0]>[]} */
    const columns = marks.map((mark, i) => {
      const fastest = Math.min(...rows.map(({ times }) => times[i] ?? Infinity));
      /** @param {number} time */
      const cell = (time) => [clock(time), time > fastest && note(`+${gapText(time - fastest)}`)];
      return [`${mark} home`, ({ times }) => (i < times.length ? cell(times[i]) : "–")];
    });
    fill(
      content,
      scoreTable("Split times", rows, [...PLACE_AND_PLAYER, ...columns]),
      best.length > 0 && h("p", "muted", `Your best: ${best.map(clock).join(" · ")}`),
    );
    element.hidden = false;
  }, notify);
  return element;
}
