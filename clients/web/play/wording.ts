// Cards, places and the reasons against a move, in words.

import { top } from "../rules/board";
import { FACE_DOWN, rankAbove, rankBelow, suitOf } from "../rules/cards";
import { type Phrase, t } from "../text/messages";

export const cardName = (card: Card = FACE_DOWN) =>
  card === FACE_DOWN
    ? t("play.card.faceDown")
    : t("play.card", { rank: card[0], index: +card[0], suit: card[1] });

const aRank = (rank: string) => t("play.rank", { rank, index: +rank });

export function placeName(place: Place) {
  const number = +place.slice(1);
  if (place[0] === "t") return t("play.place.pile", { number });
  if (place[0] === "c") return t("play.place.cell", { number });
  if (place[0] === "f")
    return t("play.place.foundation", { suit: suitOf(place), number: 2 - (number % 2) });
  return place === "s" ? t("play.place.stock") : t("play.place.waste");
}

/** A place and what lies on it, for screen readers. */
export function describe(board: Board, where: Place) {
  if (where === "s") return t("play.place.stockHolds", { count: board.stock });
  const place = placeName(where);
  const pile = where[0] === "t" ? board.piles[where] : board.piles[where].slice(-1);
  if (pile.length) {
    const cards = pile.map(cardName).reduce((under, card) => t("play.cardOn", { card, under }));
    return t("play.place.holds", { place, cards });
  }
  const takes = { t: rankBelow(board.base), f: board.base }[where[0]];
  return takes
    ? t("play.place.takes", { place, rank: aRank(takes) })
    : t("play.place.empty", { place });
}

/** Why the rules refuse a move that is not legal. */
export function whyNot(board: Board, source: Place, target: Place): Phrase {
  if (source === "s") return target === "w" ? t("play.no.redeal") : t("play.no.stockToWaste");
  const card = top(board, source);
  if (!card) return t("play.no.card");
  if (card === FACE_DOWN) return t("play.no.faceDown");
  if (source === target) return t("play.no.alreadyThere");
  const under = top(board, target)?.[0];
  if (target[0] === "t") {
    if (!under) return t("play.no.fill", { rank: aRank(rankBelow(board.base)) });
    return t("play.no.onPile", { rank: aRank(rankBelow(under)), under: aRank(under) });
  }
  if (target[0] === "f") {
    const suit = suitOf(target);
    if (card[1] !== suit) return t("play.no.suit", { suit });
    if (!under) return t("play.no.start", { rank: aRank(board.base) });
    if (under === rankBelow(board.base)) return t("play.no.complete");
    return t("play.no.next", { card: cardName(rankAbove(under) + suit) });
  }
  if (target[0] === "c") return t("play.no.cellFull");
  return target === "w" ? t("play.no.toWaste") : t("play.no.toStock");
}
