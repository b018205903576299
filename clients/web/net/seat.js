// A racer's game. Moves show at once; the server's answers confirm or correct them.

import { fromJson } from "../rules/board.js";
import { DRAW } from "../rules/cards.js";
import { afterGesture, afterUndo } from "../rules/position.js";
import { server } from "./connection.js";

/** @import { Refusal } from "./connection.js" */
/** @typedef {{n: number, moves?: Move[], auto?: boolean}} Action an undo has no moves */

/** @type {(from: Position, action: Action, drawn?: Card) => Position} */
const after = (from, { moves, auto = false }, drawn) =>
  moves ? afterGesture(from, moves, auto, drawn) : afterUndo(from);

/** @implements {Game} */
export class Seat {
  /** @type {Game["onchange"]} */
  onchange = () => {};
  /** Called when a refused move is taken back. @type {(refusal: Refusal) => void} */
  onrefusal = () => {};
  racing = true;
  /** @type {Action[]} */
  #unanswered = [];
  #n = 0;
  #confirmed;
  #confirmedMoves = 0;
  // Goes up whenever the replies still on their way must be ignored.
  #round = 0;
  #linked = true;

  /**
   * @param {MatchState} state
   * @param {Protocol.Board} board
   */
  constructor({ match, settings }, board) {
    this.id = match;
    this.goal = settings.goal;
    this.undoRule = settings.undo;
    /** @type {Position} */
    this.position = { board: fromJson(board), gestures: [] };
    this.#confirmed = this.position;
  }

  get active() {
    return this.racing && this.position.board.home < this.goal;
  }

  get moves() {
    return this.#confirmedMoves + this.#unanswered.flatMap(({ moves }) => moves ?? []).length;
  }

  undoRefusal() {
    const last = this.position.gestures.at(-1);
    if (this.undoRule === "off") return "undo is off in this race";
    if (!last) return "there is nothing to undo";
    return this.undoRule === "safe" && last.includes(DRAW) ? "a draw can't be undone here" : null;
  }

  /** @type {Game["play"]} */
  play(moves, auto) {
    this.#act({ moves, auto });
  }

  undo() {
    this.#act({});
  }

  /** Keep new actions back until `resume`. */
  suspend() {
    this.#linked = false;
    this.#round++;
  }

  /** @param {Reply<"join">} seat the reply to `join` */
  resume(seat) {
    this.#linked = true;
    const stored = this.#unanswered.filter(({ n }) => n <= seat.n);
    const rest = this.#unanswered.slice(stored.length);
    // What is left is only good if the server's history is the one that this page knows.
    const known = stored.reduce((from, action) => after(from, action), this.#confirmed);
    const same = seat.n === this.#n + stored.length && `${known.gestures}` === `${seat.gestures}`;
    this.#confirmedMoves = seat.you.moves;
    this.#take(seat, same ? rest : []);
    this.#resend();
  }

  /** @param {Omit<Action, "n">} content */
  #act(content) {
    const action = { ...content, n: this.#n + this.#unanswered.length + 1 };
    this.position = after(this.position, action);
    this.#unanswered.push(action);
    if (this.#linked) this.#send(action);
  }

  /** @param {Action} action */
  #send(action) {
    const round = this.#round;
    const { n, moves, auto } = action;
    const answer = moves
      ? server.send("move", { match: this.id, n, moves, auto })
      : server.send("undo", { match: this.id, n });
    answer.then(
      (reply) =>
        round === this.#round && this.#accepted(action, "drawn" in reply ? reply.drawn : null),
      (refusal) => round === this.#round && this.#refused(refusal),
    );
  }

  #resend() {
    this.#round++;
    for (const action of this.#unanswered) this.#send(action);
  }

  /**
   * @param {Action} action
   * @param {Card | null} drawn
   */
  #accepted(action, drawn) {
    this.#confirmed = after(this.#confirmed, action, drawn ?? undefined);
    this.#confirmedMoves += action.moves?.length ?? 0;
    this.#n = action.n;
    this.#unanswered.shift();
    if (drawn) this.#predict(true);
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    const { frame } = refusal;
    if (refusal.passing) {
      this.suspend();
      const round = this.#round;
      if (frame.code === "offline") return;
      setTimeout(() => {
        if (round !== this.#round) return;
        this.#linked = true;
        this.#resend();
      }, frame.retry_after ?? 500);
      return;
    }
    this.#round++;
    if (frame.code !== "wrong_phase") this.onrefusal(refusal);
    this.#take(frame, []);
  }

  /**
   * @param {Pick<RefusalFrame, "n" | "board" | "gestures">} seat
   * @param {Action[]} unanswered
   */
  #take({ n = 0, board, gestures = [] }, unanswered) {
    if (board) {
      this.#n = n;
      this.#confirmed = { board: fromJson(board), gestures };
    }
    this.#unanswered = unanswered;
    this.#predict(false);
  }

  /** @param {boolean} turned */
  #predict(turned) {
    this.position = this.#unanswered.reduce((from, action) => after(from, action), this.#confirmed);
    this.onchange(turned);
  }
}
