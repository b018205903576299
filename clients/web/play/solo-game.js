// The state of a game alone. It is saved in this browser, as the list of its steps.

import { randomKey, recall, remember } from "../base/storage.js";
import { CARDS_IN_GAME } from "../rules/cards.js";
import { afterStep, deal, stepMoves, stepText } from "../rules/deal.js";

/** @type {(seed: string, rest?: Partial<SavedGame>) => SavedGame} */
export const newGame = (seed, rest) => ({
  id: randomKey(),
  seed,
  par: null,
  goal: CARDS_IN_GAME,
  steps: [],
  elapsed: 0,
  ...rest,
});

/** @implements {Game} */
export class SoloGame {
  onchange = () => {};
  moves = 0;
  resigned = false;
  #lastTick = performance.now();

  /**
   * @param {string} slot where it is saved
   * @param {SavedGame} saved
   */
  constructor(slot, saved) {
    this.slot = slot;
    this.saved = saved;
    this.id = saved.id;
    this.goal = saved.goal;
    this.deal = deal(saved.seed);
    /** @type {Position} */
    this.position = { board: this.deal.board, gestures: [] };
    for (const [, text] of saved.steps) this.#apply(text);
  }

  /**
   * The game saved in a slot, if there is a sound one.
   * @param {string} slot
   */
  static load(slot) {
    try {
      return new SoloGame(slot, recall(slot, newGame("")));
    } catch {
      return null;
    }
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

  save() {
    remember(this.slot, this.saved);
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
    this.save();
  }

  /** @param {string} text */
  #apply(text) {
    this.position = afterStep(this.deal, this.position, text);
    this.moves += stepMoves(text).length;
    this.resigned = text === "resign";
  }
}
