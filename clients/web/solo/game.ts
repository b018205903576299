// The state of a game alone. From its first move it is saved in this browser, as its list of steps.

import { signal } from "@preact/signals";
import { randomKey, recall, remember } from "../base/storage";
import { CARDS_IN_GAME } from "../rules/cards";
import { afterStep, deal, stepMoves, stepText } from "../rules/deal";
import { t } from "../text/messages";
import { go } from "../ui/router";
import { continues, savedGame, saveGame } from "./saved-games";

export const newGame = (seed: string, rest?: Partial<SavedGame>): SavedGame => ({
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

export const addressOf = ({ id, practice }: SavedGame) =>
  `play?${practice ? "practice" : "game"}=${id}`;

/** Go to a game that is not saved yet. Until its first move, it lives in the history's entry. */
export const openGame = (game: SavedGame, { replace = false } = {}) =>
  go(addressOf(game), { replace, state: { unsaved: game } });

/** Move the two games that the first release kept, under `solo` and `practice`, to the others. */
export function adoptOldSaves() {
  for (const slot of ["practice", "solo"]) {
    const old = recall<SavedGame | null>(slot, null);
    const game = old && SoloGame.open({ ...newGame(""), ...old });
    if (!game) continue;
    // Where its practice began was not saved.
    if (slot === "practice")
      game.saved.practice = { name: "", steps: old.steps.length, moves: game.moves };
    game.save();
    remember(slot, null);
  }
}

export class SoloGame implements Game {
  readonly id: string;
  readonly goal: number;
  readonly deal: Deal;
  #now;
  #lastTick = performance.now();

  constructor(public saved: SavedGame) {
    this.id = saved.id;
    this.goal = saved.goal;
    this.deal = deal(saved.seed);
    const position: Position = { board: this.deal.board, gestures: [] };
    this.#now = signal({ position, moves: 0, resigned: false });
    this.#apply(saved.steps);
  }

  /** A saved game, or null if it is damaged. */
  static open(saved: SavedGame) {
    try {
      return new SoloGame(saved);
    } catch {
      return null;
    }
  }

  get position() {
    return this.#now.value.position;
  }

  get moves() {
    return this.#now.value.moves;
  }

  get won() {
    return this.position.board.home >= this.goal;
  }

  get active() {
    return !this.won && !this.#now.value.resigned;
  }

  /** Whether the player has made a step, beyond those that a practice game began with. */
  get begun() {
    this.#now.value;
    return this.saved.steps.length > (this.saved.practice?.steps ?? 0);
  }

  /** A new game from where this one began. */
  again() {
    const { seed, goal, par, steps, practice } = this.saved;
    return newGame(seed, { goal, par, practice, steps: steps.slice(0, practice?.steps ?? 0) });
  }

  /** Advance the clock. It runs from the first move, and only while the game is in view. */
  tick() {
    const now = performance.now();
    const running = this.active && this.begun && !document.hidden;
    if (running) this.saved.elapsed += Math.round(Math.min(now - this.#lastTick, 2000));
    this.#lastTick = now;
    return this.saved.elapsed;
  }

  /** Save the game as the one played last. */
  save() {
    const { home } = this.position.board;
    saveGame(Object.assign(this.saved, { playedAt: Date.now(), home, over: !this.active }));
  }

  /** Save the time since the last step, unless the game has been deleted meanwhile. */
  saveClock() {
    if (savedGame(this.saved.id)) saveGame(this.saved);
  }

  /** Take over the steps that another window has made in this game. */
  catchUp() {
    const stored = savedGame(this.saved.id);
    const known = this.saved.steps.length;
    if (!stored || stored.steps.length <= known || !continues(stored, this.saved)) return;
    this.saved = stored;
    this.#apply(stored.steps.slice(known));
  }

  undoRefusal() {
    return this.position.gestures.length ? null : t("net.undo.nothing");
  }

  play(moves: Move[], auto: boolean) {
    this.#step(stepText(moves, auto));
  }

  undo() {
    this.#step("undo");
  }

  resign() {
    this.#step("resign");
  }

  #step(text: string) {
    const step: Step = [this.tick(), text];
    this.#apply([step]);
    this.saved.steps.push(step);
    this.save();
  }

  #apply(steps: Step[]) {
    this.#now.value = steps.reduce(
      ({ position, moves }, [, text]) => ({
        position: afterStep(this.deal, position, text),
        moves: moves + stepMoves(text).length,
        resigned: text === "resign",
      }),
      this.#now.peek(),
    );
  }
}
