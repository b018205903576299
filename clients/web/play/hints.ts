// Hints from the server's solver.

import { server } from "../net/connection";
import { play, toJson } from "../rules/board";
import { t } from "../text/messages";
import { toast } from "../ui/toast";
import type { Table } from "./table";

const PATIENCE = 3000;

const keyOf = (board: Board) => JSON.stringify(toJson(board));

/**
 * A function that shows the next hint. A plan is kept while it is followed, so hints never loop.
 * `onLost` is called instead when a race's solver finds that the game can't be won from here.
 */
export function hinter(table: Table, onLost?: (board: Board) => void) {
  const plan = new Map<string, Move>();
  return async () => {
    const { board } = table.view;
    if (!table.game?.active) return;
    if (!plan.has(keyOf(board))) {
      if (server.status === "offline") return toast(t("play.hint.offline"));
      const { moves, lost } = await server.ask("hint", { board: toJson(board) }, PATIENCE);
      if (lost && onLost) return onLost(board);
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
    else toast(t("play.hint.noWay"));
  };
}
