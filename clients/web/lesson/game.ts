// The guided game: the lesson's board, on which only the move being taught is allowed.
// The terminal plays lesson.json too. A step's `play` is the place whose card to play, or `home`
// for all that can go home.

import { signal } from "@preact/signals";
import { bestMove, sendAllHome } from "../rules/assists";
import { fromJson, play } from "../rules/board";
import { CARDS_IN_GAME } from "../rules/cards";
import { t } from "../text/messages";
import { drawn, board as opening, steps } from "./lesson.json";

export class LessonGame implements Game {
  readonly id = "lesson";
  readonly goal = CARDS_IN_GAME;
  readonly moves = 0;
  readonly steps = steps;
  #now = signal({ board: fromJson(opening), stepsDone: 0 });

  get position() {
    return { board: this.#now.value.board, gestures: [] };
  }

  get stepsDone() {
    return this.#now.value.stepsDone;
  }

  get step() {
    return steps.at(this.stepsDone);
  }

  get active() {
    return this.step !== undefined;
  }

  /** The one move that the step asks for; null if it asks for all home. */
  get taught() {
    const source = this.step?.play ?? "home";
    return source === "home" ? null : bestMove(this.position.board, source);
  }

  playRefusal(moves: Move[]) {
    const { taught } = this;
    // Any cell or foundation that takes the card will do.
    const kind = (move: Move) => move.replace(/(-[cf])\d$/, "$1");
    if (!taught)
      return moves.every((move) => /^[^f]+-f/.test(move)) ? null : t("lesson.no.allHome");
    return moves.length === 1 && kind(moves[0]) === kind(taught) ? null : t("lesson.no.other");
  }

  play(moves: Move[], auto: boolean) {
    // Autoplay would make the moves that are to be learnt.
    if (auto) return;
    const board = moves.reduce((before, move) => play(before, move, drawn), this.position.board);
    const isDone = this.taught || !sendAllHome(board).length;
    this.#now.value = { board, stepsDone: this.stepsDone + (isDone ? 1 : 0) };
  }

  undoRefusal() {
    return t("lesson.no.undo");
  }

  undo() {}
}
