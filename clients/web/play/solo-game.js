// The state of a game alone. It is saved in this browser, as the list of its steps.

import { randomKey, recall } from "../base/storage.js";
import { CARDS_IN_GAME } from "../rules/cards.js";
import { afterStep, deal, stepMoves, stepText } from "../rules/deal.js";
import { continues, forget, savedGame, saveGame, tidyGames } from "./saved-games.js";

/** @type {(seed: string, rest?: Partial<SavedGame>) => SavedGame} */
const newGame = (seed, rest) => ({
  id: randomKey(),
  seed,
  par: null,
  goal: CARDS_IN_GAME,
  steps: [],
  elapsed: rest?.steps?.at(-1)?.[0] ?? 0,
  playedAt: Date.now(),
  home: 1,
  over: false,
  ...rest,
});

/** @param {SavedGame} game */
export const addressOf = ({ id, practice }) => `play?${practice ? "practice" : "game"}=${id}`;

/** @param {Practice} practice */
export const practiceLabel = ({ name, moves }) =>
  `Practice from move ${moves}${name && ` of ${name}'s game`}`;

/** Move the two games that the first release kept, under `solo` and `practice`, to the others. */
export function adoptOldSaves() {
  for (const slot of ["practice", "solo"]) {
    const old = recall(slot, /** @type {SavedGame | null} */ (null));
    const game = old && SoloGame.open({ ...newGame(""), ...old });
    if (!game) continue;
    // Where its practice began was not saved.
    if (slot === "practice")
      game.saved.practice = { name: "", steps: old.steps.length, moves: game.moves };
    game.touch();
    forget(slot);
  }
}

/** @implements {Game} */
export class SoloGame {
  onchange = () => {};
  moves = 0;
  resigned = false;
  #lastTick = performance.now();

  /** @param {SavedGame} saved */
  constructor(saved) {
    this.saved = saved;
    this.id = saved.id;
    this.goal = saved.goal;
    this.deal = deal(saved.seed);
    /** @type {Position} */
    this.position = { board: this.deal.board, gestures: [] };
    for (const [, text] of saved.steps) this.#apply(text);
  }

  /**
   * A saved game, or null if it is damaged.
   * @param {SavedGame} saved
   */
  static open(saved) {
    try {
      return new SoloGame(saved);
    } catch {
      return null;
    }
  }

  /**
   * Start a game, and save it beside the others.
   * @type {(seed: string, rest?: Partial<SavedGame>) => SoloGame}
   */
  static begin(seed, rest) {
    const game = new SoloGame(newGame(seed, rest));
    tidyGames();
    game.touch();
    return game;
  }

  /** A new game from where this one began. */
  again() {
    const { seed, goal, par, steps, practice } = this.saved;
    return SoloGame.begin(seed, {
      goal,
      par,
      practice,
      steps: steps.slice(0, practice?.steps ?? 0),
    });
  }

  get won() {
    return this.position.board.home >= this.goal;
  }

  get active() {
    return !this.won && !this.resigned;
  }

  /** Advance the clock. It runs from the first move, and only while the game is in view. */
  tick() {
    const now = performance.now();
    const running = this.active && this.saved.steps.length > 0 && !document.hidden;
    if (running) this.saved.elapsed += Math.round(Math.min(now - this.#lastTick, 2000));
    this.#lastTick = now;
    return this.saved.elapsed;
  }

  /** Save the game as the one played last. */
  touch() {
    const { home } = this.position.board;
    saveGame(Object.assign(this.saved, { playedAt: Date.now(), home, over: !this.active }));
  }

  /** Save the time since the last step, unless the game has been deleted meanwhile. */
  saveClock() {
    if (savedGame(this.saved.id)) saveGame(this.saved);
  }

  /** Take over the steps that another window has made in this game. True if there were any. */
  catchUp() {
    const stored = savedGame(this.saved.id);
    const known = this.saved.steps.length;
    if (!stored || stored.steps.length <= known || !continues(stored, this.saved)) return false;
    for (const [, text] of stored.steps.slice(known)) this.#apply(text);
    this.saved = stored;
    return true;
  }

  undoRefusal() {
    return this.position.gestures.length ? null : "there is nothing to undo";
  }

  /** @type {Game["play"]} */
  play(moves, auto) {
    this.#step(stepText(moves, auto));
  }

  undo() {
    this.#step("undo");
  }

  resign() {
    this.#step("resign");
  }

  /** @param {string} text */
  #step(text) {
    const at = this.tick();
    this.#apply(text);
    this.saved.steps.push([at, text]);
    this.touch();
  }

  /** @param {string} text */
  #apply(text) {
    this.position = afterStep(this.deal, this.position, text);
    this.moves += stepMoves(text).length;
    this.resigned = text === "resign";
  }
}
