// The games played alone in this browser, each under a key of its own.
//
// A game's steps only ever grow, since an undo is a step too. So of two windows' copies, either one
// continues the other and is the one to keep, or they have parted and both are kept.

import { keysUnder, randomKey, recall, remember } from "../base/storage";

const FINISHED_KEPT = 200;
const PREFIX = "game.";

export function savedGame(id: string) {
  const game = recall<SavedGame | null>(PREFIX + id, null);
  return Array.isArray(game?.steps) ? game : null;
}

/** All games, the last played first. */
export function savedGames() {
  const games = keysUnder(PREFIX).flatMap((key) => savedGame(key.slice(PREFIX.length)) ?? []);
  return games.sort((a, b) => b.playedAt - a.playedAt);
}

export const continues = (game: SavedGame, earlier: SavedGame) =>
  game.seed === earlier.seed && earlier.steps.every((step, n) => `${step}` === `${game.steps[n]}`);

/**
 * Store a game, unless another window has taken it further. If that window took it another way,
 * this copy gets a new id.
 */
export function saveGame(game: SavedGame) {
  const stored = savedGame(game.id);
  if (stored && !continues(game, stored)) {
    if (continues(stored, game)) return;
    game.id = randomKey();
  }
  remember(PREFIX + game.id, game);
}

export const deleteGame = (id: string) => remember(PREFIX + id, null);

/** Make room for a new game: the oldest finished ones go, and deals that were never begun. */
export function tidyGames() {
  const games = savedGames();
  const unplayed = games.filter(({ steps }) => !steps.length);
  const old = games.filter(({ over }) => over).slice(FINISHED_KEPT);
  for (const { id } of [...unplayed, ...old]) deleteGame(id);
}
