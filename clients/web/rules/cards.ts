// Cards, places and moves, written as in docs/rules.md.

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const CARDS_IN_GAME = 104;
export const FACE_DOWN = "??";
export const DRAW = "s-w";

const numbered = (kind: string, length: number): Place[] =>
  Array.from({ length }, (_, index) => kind + (index + 1));

export const TABLEAU = numbered("t", 16);
export const CELLS = numbered("c", 4);
export const FOUNDATIONS = numbered("f", 8);
export const PILES = [...TABLEAU, ...CELLS, ...FOUNDATIONS, "w"];
export const PLACES = [...PILES, "s"];

export const rankAbove = (rank: string) => RANKS[(RANKS.indexOf(rank) + 1) % 13];
export const rankBelow = (rank: string) => RANKS[(RANKS.indexOf(rank) + 12) % 13];
export const rankIndex = (rank: string) => (rank === "T" ? "10" : rank);
export const suitOf = (foundation: Place) => SUITS[(Number(foundation[1]) - 1) >> 1];

/** How many cards lie under this one on a foundation. */
export const height = (card: Card, base: string): number =>
  (RANKS.indexOf(card[0]) - RANKS.indexOf(base) + 13) % 13;
