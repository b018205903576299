// Lets a player carry on alone from a position in a replay.

import { stepMoves } from "../rules/deal.js";
import { newGame, openGame } from "../solo/game.js";
import { momentsOf } from "./record.js";

/**
 * Open a practice board at the position after a run's first `n` steps, with the match's goal.
 * @type {(record: MatchRecord, run: Run, n: number) => void}
 */
export function playOn(record, run, n) {
  const { deal, goal, par } = record;
  const steps = run.steps.slice(0, n).filter(([, text]) => text !== "resign");
  if (momentsOf(record, run)[steps.length].position.board.home >= goal)
    throw new Error("that game is already won here: go back a little");
  const moves = steps.flatMap(([, text]) => stepMoves(text)).length;
  const practice = { name: run.standing.name, steps: steps.length, moves };
  openGame(newGame(deal.seed, { goal, par, steps, practice }));
}
