// Places and what lies on them, in words, for hints and screen readers.

import { top } from "../rules/board.js";
import { aRank, cardName, rankBelow, SUIT_NAMES, suitOf } from "../rules/cards.js";

/** @param {Place} place */
export function placeName(place) {
  if (place[0] === "f") return `${SUIT_NAMES[suitOf(place)]} foundation ${2 - (+place[1] % 2)}`;
  return (
    { s: "stock", w: "waste" }[place] ?? `${place[0] === "t" ? "pile" : "cell"} ${place.slice(1)}`
  );
}

/** @type {(board: Board, place: Place) => string} */
export function describe(board, place) {
  const card = top(board, place);
  const takes = { t: rankBelow(board.base), f: board.base }[place[0]];
  const under = place[0] === "t" ? board.piles[place].slice(0, -1).reverse() : [];
  let content = takes ? `empty, takes ${aRank(takes)}` : "empty";
  if (card) content = [card, ...under].map(cardName).join(", on ");
  return `${placeName(place)}: ${place === "s" ? `${board.stock} cards` : content}`;
}
