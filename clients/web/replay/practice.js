// Lets a player carry on alone from a position in a replay.

import { newGame, SoloGame } from "../play/solo-game.js";
import { go } from "../ui/router.js";

/**
 * Open a practice board at the position after a run's first `n` steps.
 * @type {(record: MatchRecord, run: Run, n: number) => void}
 */
export function playOn({ deal, goal, par }, run, n) {
  const steps = run.steps.slice(0, n).filter(([, text]) => text !== "resign");
  const elapsed = steps.at(-1)?.[0] ?? 0;
  const game = new SoloGame("practice", newGame(deal.seed, { goal, par, steps, elapsed }));
  if (game.won) throw new Error("that game is already won here: go back a little");
  game.save();
  go("play?practice");
}
