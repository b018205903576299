// Chooses moves for the player: one-click moves, autoplay and the automatic finish, as in
// engine/game/assists.py. They look only at the face-up cards.

import { play, takeBack, targets, top } from "./board";
import { CELLS, DRAW, FOUNDATIONS, height, rankAbove, suitOf, TABLEAU } from "./cards";

const AWAY_FROM_HOME = ["w", ...CELLS, ...TABLEAU];

/** What one click does: home, else the pile where it buries least, else a free cell. */
export function bestMove(board: Board, source: Place): Move | null {
  if (source === "s") return board.stock ? DRAW : null;
  const { piles, base } = board;
  const open = targets(board, source);
  const alone = source[0] === "t" && piles[source].length === 1;
  const harm = (place: Place) => {
    const moving = height(top(board, source) ?? "", base);
    const buried = piles[place].filter((card) => height(card, base) < moving).length;
    return 2 * buried + Math.sign(piles[place].length);
  };
  const first = (kind: string) => open.find((place) => place[0] === kind && source[0] !== kind);
  const [pile] = open
    .filter((place) => place[0] === "t" && (piles[place].length || !alone))
    .sort((a, b) => harm(a) - harm(b));
  const target = first("f") ?? pile ?? first("c");
  return target ? `${source}-${target}` : null;
}

/** The cards that can go home next, each with the first foundation that takes it. */
export function nextHome(board: Board): Map<Card, Place> {
  const unfinished = FOUNDATIONS.filter((place) => board.piles[place].length < 13);
  return new Map(
    unfinished.reverse().map((place) => {
      const under = top(board, place);
      return [(under ? rankAbove(under[0]) : board.base) + suitOf(place), place];
    }),
  );
}

export function sendAllHome(
  board: Board,
  allowed: (board: Board, card: Card) => boolean = () => true,
): Move[] {
  const wanted = nextHome(board);
  const [lowest] = AWAY_FROM_HOME.map((source) => ({ source, card: top(board, source) ?? "" }))
    .filter(({ card }) => wanted.has(card) && allowed(board, card))
    .sort((a, b) => height(a.card, board.base) - height(b.card, board.base));
  if (!lowest) return [];
  const move = `${lowest.source}-${wanted.get(lowest.card)}`;
  return [move, ...sendAllHome(play(board, move), allowed)];
}

/** Base-rank cards, and any card once all eight of the rank below are home, unless it is held. */
export const autoplay = (board: Board, held: Set<Card>): Move[] =>
  sendAllHome(
    board,
    ({ piles, base }, card) =>
      !held.has(card) && FOUNDATIONS.every((place) => piles[place].length >= height(card, base)),
  );

export function finishingMoves(board: Board, goal: number): Move[] {
  const moves = sendAllHome(board);
  const missing = goal - board.home;
  return missing > 0 && missing <= moves.length ? moves.slice(0, missing) : [];
}

/**
 * A card that leaves a foundation, by a move or an undo, is held until one like it is sent home.
 */
export function heldAfter(held: Set<Card>, board: Board, moves: Move[], undone = false): Set<Card> {
  const cards = new Set(held);
  for (const move of undone ? [...moves].reverse() : moves) {
    const [source, target] = undone ? move.split("-").reverse() : move.split("-");
    const card = top(board, source);
    if (card && target[0] === "f") cards.delete(card);
    else if (card && source[0] === "f") cards.add(card);
    board = undone ? takeBack(board, move) : play(board, move);
  }
  return cards;
}
