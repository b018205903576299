// The final table of a race.

import { againstPar } from "../legacy/format.js";
import { note, PLACE_AND_PLAYER, RESULT, ratingCell, scoreTable } from "../legacy/scores.js";

/** @import { Column } from "../legacy/scores.js" */

/** @type {(rows: Standing[], par?: number | null, verdicts?: Map<string, Protocol.RatingChange>) => HTMLElement} */
export function standingsTable(rows, par, verdicts) {
  /** @type {Column<Standing>[]} */
  const columns = [
    ...PLACE_AND_PLAYER,
    RESULT,
    [
      "Moves",
      ({ moves, time }) => [moves, !!par && time !== null && note(againstPar(moves, par))],
      verdicts?.size ? "crowded" : "",
    ],
  ];
  if (verdicts?.size) columns.push(["Rating", ({ player }) => ratingCell(verdicts.get(player))]);
  return scoreTable("Standings", rows, columns);
}
