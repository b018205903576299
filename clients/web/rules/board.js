// The rules, as in engine/game/board.py. A board is never changed in place.

import {
  aRank,
  CELLS,
  cardName,
  DRAW,
  FACE_DOWN,
  FOUNDATIONS,
  PILES,
  PLACES,
  rankAbove,
  rankBelow,
  SUIT_NAMES,
  suitOf,
  TABLEAU,
} from "./cards.js";

/**
 * The table before the deal.
 * @type {Board}
 */
export const BARE = {
  base: "",
  piles: Object.fromEntries(PLACES.map((place) => [place, []])),
  stock: 0,
  home: 0,
};

/** @type {(board: Board, place: Place) => Card | undefined} */
export const top = (board, place) => board.piles[place].at(-1);

/** @type {(board: Board, place: Place, card: Card) => boolean} */
function accepts(board, place, card) {
  const pile = board.piles[place];
  const under = pile.at(-1);
  if (place[0] === "t") return card[0] === rankBelow(under ? under[0] : board.base);
  if (place[0] === "c") return !under;
  if (place[0] !== "f" || pile.length === 13) return false;
  return card === (under ? rankAbove(under[0]) : board.base) + suitOf(place);
}

/** @type {(board: Board, source: Place) => Place[]} */
export function targets(board, source) {
  if (source === "s") return board.stock ? ["w"] : [];
  const card = top(board, source);
  if (!card || card === FACE_DOWN) return [];
  return PILES.filter((place) => place !== source && accepts(board, place, card));
}

/** @param {Board} board */
export const legalMoves = (board) =>
  PLACES.flatMap((source) => targets(board, source).map((target) => `${source}-${target}`));

/**
 * Why the rules refuse this move, or null if it is legal.
 * @type {(board: Board, move: Move) => string | null}
 */
export function refusal(board, move) {
  const [source, target] = move.split("-");
  if (!PLACES.includes(source) || !PLACES.includes(target)) return "that is not a move";
  if (source === "s") {
    if (target !== "w") return "a card from the stock goes to the waste first";
    return board.stock ? null : "the stock is empty, and there is no redeal";
  }
  const card = top(board, source);
  if (!card) return "there is no card there to move";
  if (card === FACE_DOWN) return "that card has not been turned yet";
  if (source === target) return "the card is already there";
  return accepts(board, target, card) ? null : whyNot(board, target, card);
}

/** @type {(board: Board, target: Place, card: Card) => string} */
function whyNot(board, target, card) {
  const under = top(board, target)?.[0];
  if (target[0] === "t") {
    if (!under) return `only ${aRank(rankBelow(board.base))} can fill an empty pile`;
    return `only ${aRank(rankBelow(under))} can go on ${aRank(under)}`;
  }
  if (target[0] === "f") {
    const suit = suitOf(target);
    if (card[1] !== suit) return `that foundation is for ${SUIT_NAMES[suit]}`;
    if (!under) return `only ${aRank(board.base)} can start a foundation`;
    if (under === rankBelow(board.base)) return "that foundation is complete";
    return `that foundation needs the ${cardName(rankAbove(under) + suit)} next`;
  }
  if (target[0] === "c") return "a cell holds only one card";
  return target === "w"
    ? "only a draw puts a card on the waste"
    : "cards never go back to the stock";
}

/**
 * The board after a move; throws if it is illegal. `drawn` is the card that a draw turns.
 * @type {(board: Board, move: Move, drawn?: Card | null) => Board}
 */
export function play(board, move, drawn) {
  const reason = refusal(board, move);
  if (reason) throw new Error(reason);
  const [source, target] = move.split("-");
  return shift(board, source, target, move === DRAW ? (drawn ?? FACE_DOWN) : undefined);
}

/** @type {(board: Board, lastMove: Move) => Board} */
export function takeBack(board, lastMove) {
  const [source, target] = lastMove.split("-");
  return shift(board, target, source);
}

/** @type {(board: Board, source: Place, target: Place, drawn?: Card) => Board} */
function shift(board, source, target, drawn) {
  const piles = { ...board.piles, [source]: board.piles[source].slice(0, -1) };
  if (target !== "s") piles[target] = piles[target].concat(drawn ?? board.piles[source].slice(-1));
  /** @param {string} kind */
  const gain = (kind) => Number(target[0] === kind) - Number(source[0] === kind);
  return { base: board.base, piles, stock: board.stock + gain("s"), home: board.home + gain("f") };
}

/** @type {(json: Protocol.Board) => Board} */
export function fromJson({ base, tableau, cells, foundations, waste, stock }) {
  const lists = [...tableau, ...cells.map((card) => (card ? [card] : [])), ...foundations, waste];
  const piles = Object.fromEntries(PLACES.map((place, index) => [place, lists[index] ?? []]));
  return { base, piles, stock, home: foundations.flat().length };
}

/** @type {(board: Board) => Protocol.Board} */
export const toJson = ({ base, piles, stock }) => ({
  base,
  tableau: TABLEAU.map((place) => piles[place]),
  cells: CELLS.map((place) => piles[place][0] ?? null),
  foundations: FOUNDATIONS.map((place) => piles[place]),
  waste: piles.w,
  stock,
});
