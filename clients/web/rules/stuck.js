import { legalMoves, play } from "./board.js";
import { CELLS, FACE_DOWN, FOUNDATIONS, TABLEAU } from "./cards.js";

const SEARCH_LIMIT = 1500;

/**
 * A position without the order of its piles, which never matters.
 * @param {Board} board
 */
const shape = ({ piles }) =>
  [TABLEAU, CELLS, FOUNDATIONS, ["w"]]
    .map((group) => group.map((place) => piles[place].join("")).sort())
    .join("|");

/**
 * True only where it is proven that no line of moves brings more cards home.
 * @param {Board} board
 */
export function isStuck(board) {
  if (board.stock || board.home === 104 || board.piles.w.includes(FACE_DOWN)) return false;
  const seen = new Map([[shape(board), board]]);
  for (const position of seen.values()) {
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
