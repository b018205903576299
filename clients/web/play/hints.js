// Hints for a game alone, from the server's solver.

import { server } from "../net/connection.js";
import { play, toJson } from "../rules/board.js";
import { notify } from "../ui/controls.js";

/** @import { Table } from "./table.js" */

/** @param {Board} board */
const keyOf = (board) => JSON.stringify(toJson(board));

/**
 * A function that shows the next hint. A plan is kept while it is followed, so hints never loop.
 * @param {Table} table
 */
export function hinter(table) {
  /** @type {Map<string, Move>} */
  const plan = new Map();
  return async () => {
    const { board } = table.view;
    if (!table.game?.active) return;
    if (!plan.has(keyOf(board))) {
      const { moves } = await server.ask("hint", { board: toJson(board) }, 3000);
      plan.clear();
      let reached = board;
      for (const move of moves) {
        plan.set(keyOf(reached), move);
        reached = play(reached, move);
      }
    }
    if (table.view.board !== board) return;
    const move = plan.get(keyOf(board));
    if (move) table.suggest(move);
    else notify("no way forward was found: try undoing a few moves");
  };
}
