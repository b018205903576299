// Finds out whether a game is at a dead end, for the notice that says so.

import { legalMoves, play } from "./board";
import { CARDS_IN_GAME, CELLS, FACE_DOWN, FOUNDATIONS, TABLEAU } from "./cards";

const SEARCH_LIMIT = 1500;
const MILLISECONDS_A_SLICE = 5;

/** A position without the order of its piles, which never matters. */
const shape = ({ piles }: Board) =>
  [TABLEAU, CELLS, FOUNDATIONS, ["w"]]
    .map((group) => group.map((place) => piles[place].join("")).sort())
    .join("|");

/**
 * True only where it is proven that no line of moves brings more cards home. The search runs in
 * slices, so that it never holds up a move, and gives up once `closed` aborts.
 */
export async function isStuck(board: Board, closed?: AbortSignal): Promise<boolean> {
  if (board.stock || board.home === CARDS_IN_GAME || board.piles.w.includes(FACE_DOWN))
    return false;
  const seen = new Map([[shape(board), board]]);
  let sliceEnds = 0;
  for (const position of seen.values()) {
    if (performance.now() > sliceEnds) {
      await new Promise((resume) => setTimeout(resume));
      if (closed?.aborted) return false;
      sliceEnds = performance.now() + MILLISECONDS_A_SLICE;
    }
    for (const move of legalMoves(position)) {
      const reached = play(position, move);
      if (reached.home > board.home) return false;
      const key = shape(reached);
      if (seen.has(key)) continue;
      if (seen.size >= SEARCH_LIMIT) return false;
      seen.set(key, reached);
    }
  }
  return true;
}
