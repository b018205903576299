// The guided game: the lesson's board, on which only the move being taught is allowed.

import { bestMove, sendAllHome } from "../rules/assists.js";
import { fromJson, play } from "../rules/board.js";
import { CARDS_IN_GAME } from "../rules/cards.js";

/**
 * The form of lesson.json, which the terminal plays too. A step's `play` is the place whose card
 * to play, or `home` for all that can go home.
 * @typedef {{title: string, text: string, play: string}} LessonStep
 * @typedef {{board: Protocol.Board, drawn: Card, steps: LessonStep[]}} Lesson
 */

/** @implements {Game} */
export class LessonGame {
  id = "lesson";
  goal = CARDS_IN_GAME;
  moves = 0;
  stepsDone = 0;
  onchange = () => {};

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    /** @type {Position} */
    this.position = { board: fromJson(lesson.board), gestures: [] };
  }

  get step() {
    return this.lesson.steps.at(this.stepsDone);
  }

  get active() {
    return this.step !== undefined;
  }

  /** The one move that the step asks for; null if it asks for all home. */
  get taught() {
    const source = this.step?.play ?? "home";
    return source === "home" ? null : bestMove(this.position.board, source);
  }

  /** @param {Move[]} moves */
  playRefusal(moves) {
    const { taught } = this;
    // Any cell or foundation that takes the card will do.
    const kind = (/** @type {Move} */ move) => move.replace(/(-[cf])\d$/, "$1");
    if (!taught) return moves.every((move) => /^[^f]+-f/.test(move)) ? null : "press All home";
    return moves.length === 1 && kind(moves[0]) === kind(taught) ? null : "play the glowing card";
  }

  /** @type {Game["play"]} */
  play(moves, auto) {
    // Autoplay would make the moves that are to be learnt.
    if (auto) return;
    const { taught, position } = this;
    for (const move of moves) position.board = play(position.board, move, this.lesson.drawn);
    if (taught || !sendAllHome(position.board).length) this.stepsDone++;
  }

  undoRefusal() {
    return "there is no need to undo in the lesson";
  }

  undo() {}
}
