// The games played alone in this browser, each under a key of its own.
//
// A game's steps only ever grow, since an undo is a step too. So of two windows' copies, either one
// continues the other and is the one to keep, or they have parted and both are kept.

import { randomKey, recall, remember } from "../base/storage.js";

const FINISHED_KEPT = 200;
const STORED_GAME = /^skippy\.game\.(.+)/;
/** The games that this page saved, which are all there are if storage is blocked. */
const savedHere = new Set();

/** @type {(id: string) => SavedGame | null} */
export function savedGame(id) {
  const game = recall(`game.${id}`, /** @type {SavedGame | null} */ (null));
  return Array.isArray(game?.steps) ? game : null;
}

/** All games, the last played first. */
export function savedGames() {
  const ids = new Set(savedHere);
  try {
    for (const key of Object.keys(localStorage)) ids.add(STORED_GAME.exec(key)?.[1]);
  } catch {}
  const games = [...ids].flatMap((id) => (id && savedGame(id)) || []);
  return games.sort((a, b) => b.playedAt - a.playedAt);
}

/** @type {(game: SavedGame, earlier: SavedGame) => boolean} */
export const continues = (game, earlier) =>
  game.seed === earlier.seed && earlier.steps.every((step, n) => `${step}` === `${game.steps[n]}`);

/**
 * Store a game, unless another window has taken it further. If that window took it another way,
 * this copy gets a new id.
 * @param {SavedGame} game
 */
export function saveGame(game) {
  const stored = savedGame(game.id);
  if (stored && !continues(game, stored)) {
    if (continues(stored, game)) return;
    game.id = randomKey();
  }
  savedHere.add(game.id);
  remember(`game.${game.id}`, game);
}

/** @param {string} key */
export function forget(key) {
  remember(key, null);
  try {
    localStorage.removeItem(`skippy.${key}`);
  } catch {}
}

/** Make room for a new game: deals that were never begun go, and the oldest finished games. */
export function tidyGames() {
  const games = savedGames();
  const unplayed = games.filter(({ steps }) => !steps.length);
  const old = games.filter(({ over }) => over).slice(FINISHED_KEPT);
  for (const { id } of [...unplayed, ...old]) forget(`game.${id}`);
}
