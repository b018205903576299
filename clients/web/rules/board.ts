// The rules, as in engine/game/board.py. A board is never changed in place.

import {
  CELLS,
  DRAW,
  FACE_DOWN,
  FOUNDATIONS,
  PILES,
  PLACES,
  rankAbove,
  rankBelow,
  suitOf,
  TABLEAU,
} from "./cards";

/** The table before the deal. */
export const BARE: Board = {
  base: "",
  piles: Object.fromEntries(PLACES.map((place) => [place, []])),
  stock: 0,
  home: 0,
};

export const top = (board: Board, place: Place): Card | undefined => board.piles[place].at(-1);

function accepts(board: Board, place: Place, card: Card): boolean {
  const pile = board.piles[place];
  const under = pile.at(-1);
  if (place[0] === "t") return card[0] === rankBelow(under ? under[0] : board.base);
  if (place[0] === "c") return !under;
  if (place[0] !== "f" || pile.length === 13) return false;
  return card === (under ? rankAbove(under[0]) : board.base) + suitOf(place);
}

export function targets(board: Board, source: Place): Place[] {
  if (source === "s") return board.stock ? ["w"] : [];
  const card = top(board, source);
  if (!card || card === FACE_DOWN) return [];
  return PILES.filter((place) => place !== source && accepts(board, place, card));
}

export const legalMoves = (board: Board) =>
  PLACES.flatMap((source) => targets(board, source).map((target) => `${source}-${target}`));

export function isLegal(board: Board, move: Move): boolean {
  const [source, target] = move.split("-");
  if (!PLACES.includes(source) || !PLACES.includes(target) || source === target) return false;
  if (source === "s") return target === "w" && board.stock > 0;
  const card = top(board, source);
  return !!card && card !== FACE_DOWN && accepts(board, target, card);
}

/** The board after a move; throws if it is illegal. `drawn` is the card that a draw turns. */
export function play(board: Board, move: Move, drawn?: Card | null): Board {
  if (!isLegal(board, move)) throw new RangeError(`illegal move: ${move}`);
  const [source, target] = move.split("-");
  return shift(board, source, target, move === DRAW ? (drawn ?? FACE_DOWN) : undefined);
}

export function takeBack(board: Board, lastMove: Move): Board {
  const [source, target] = lastMove.split("-");
  return shift(board, target, source);
}

function shift(board: Board, source: Place, target: Place, drawn?: Card): Board {
  const piles = { ...board.piles, [source]: board.piles[source].slice(0, -1) };
  if (target !== "s") piles[target] = piles[target].concat(drawn ?? board.piles[source].slice(-1));
  const gain = (kind: string) => Number(target[0] === kind) - Number(source[0] === kind);
  return { base: board.base, piles, stock: board.stock + gain("s"), home: board.home + gain("f") };
}

export function fromJson({
  base,
  tableau,
  cells,
  foundations,
  waste,
  stock,
}: Protocol.Board): Board {
  const lists = [...tableau, ...cells.map((card) => (card ? [card] : [])), ...foundations, waste];
  const piles = Object.fromEntries(PLACES.map((place, index) => [place, lists[index] ?? []]));
  return { base, piles, stock, home: foundations.flat().length };
}

export const toJson = ({ base, piles, stock }: Board): Protocol.Board => ({
  base,
  tableau: TABLEAU.map((place) => piles[place]),
  cells: CELLS.map((place) => piles[place][0] ?? null),
  foundations: FOUNDATIONS.map((place) => piles[place]),
  waste: piles.w,
  stock,
});
