// Cards, places and moves, written as in docs/rules.md.

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const CARDS_IN_GAME = 104;
export const FACE_DOWN = "??";
export const DRAW = "s-w";

/** @type {(kind: string, length: number) => Place[]} */
const numbered = (kind, length) => Array.from({ length }, (_, index) => kind + (index + 1));

export const TABLEAU = numbered("t", 16);
export const CELLS = numbered("c", 4);
export const FOUNDATIONS = numbered("f", 8);
export const PILES = [...TABLEAU, ...CELLS, ...FOUNDATIONS, "w"];
export const PLACES = [...PILES, "s"];

/** @type {Record<string, string>} */
export const SUIT_NAMES = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
/** @type {Record<string, string>} */
const RANK_NAMES = { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" };

/** @param {string} rank */
export const rankAbove = (rank) => RANKS[(RANKS.indexOf(rank) + 1) % 13];
/** @param {string} rank */
export const rankBelow = (rank) => RANKS[(RANKS.indexOf(rank) + 12) % 13];
/** @param {string} rank */
export const rankIndex = (rank) => (rank === "T" ? "10" : rank);
/** @param {string} rank */
export const aRank = (rank) => `${"A8".includes(rank) ? "an" : "a"} ${RANK_NAMES[rank] ?? rank}`;
/** @param {Place} foundation */
export const suitOf = (foundation) => SUITS[(Number(foundation[1]) - 1) >> 1];

/** @param {Card} card */
export const cardName = (card) =>
  card === FACE_DOWN
    ? "a face-down card"
    : `${RANK_NAMES[card[0]] ?? card[0]} of ${SUIT_NAMES[card[1]]}`;

/**
 * How many cards lie under this one on a foundation.
 * @type {(card: Card, base: string) => number}
 */
export const height = (card, base) => (RANKS.indexOf(card[0]) - RANKS.indexOf(base) + 13) % 13;
