// Gestures: moves that are made together and taken back together.

import { play, takeBack } from "./board";

export function afterGesture(
  { board, gestures }: Position,
  moves: Move[],
  auto: boolean,
  drawn?: Card | null,
): Position {
  const joined = auto ? (gestures.at(-1) ?? []) : [];
  return {
    board: moves.reduce((before, move) => play(before, move, drawn), board),
    gestures: [...(auto ? gestures.slice(0, -1) : gestures), [...joined, ...moves]],
  };
}

export function afterUndo({ board, gestures }: Position): Position {
  const last = gestures.at(-1);
  if (!last) throw new Error("there is nothing to undo");
  return { board: last.reduceRight(takeBack, board), gestures: gestures.slice(0, -1) };
}
