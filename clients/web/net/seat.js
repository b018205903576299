// A racer's game. Moves show at once; the server's answers confirm or correct them.

import { fromJson } from "../rules/board.js";
import { DRAW, FACE_DOWN } from "../rules/cards.js";
import { afterGesture, afterUndo } from "../rules/position.js";
import { server } from "./connection.js";

/** @import { Refusal } from "./connection.js" */
/** @typedef {{n: number, sentAt: number, moves?: Move[], auto?: boolean}} Action an undo has no moves */

// For how long the last reply's delay still counts as lag, so that a warning does not flicker.
const LAG_REMEMBERED = 4000;

/** @implements {Game} */
export class Seat {
  /** @type {Game["onchange"]} */
  onchange = () => {};
  /** Called when a refused move is taken back. @type {(refusal: Refusal) => void} */
  onrefusal = () => {};
  /** Called when moves that were shown turn out to be gone. @type {(message: string) => void} */
  onloss = () => {};
  /** The latest such message, or none. */
  loss = "";
  racing = true;
  /** @type {Action[]} */
  #unanswered = [];
  #n = 0;
  #confirmed;
  #confirmedMoves = 0;
  // Goes up whenever the replies still on their way must be ignored.
  #round = 0;
  #linked = true;
  /** The card that a draw turns, by the size of the stock before it. @type {Map<number, Card>} */
  #faces = new Map();
  #lastReply = { at: 0, trip: 0 };

  /**
   * @param {MatchState} state
   * @param {Protocol.Board} board
   * @param {Card[]} [ahead]
   */
  constructor({ match, settings }, board, ahead) {
    this.id = match;
    this.goal = settings.goal;
    this.undoRule = settings.undo;
    /** @type {Position} */
    this.position = { board: fromJson(board), gestures: [] };
    this.#confirmed = this.position;
    this.#learn(board.stock, ahead);
  }

  get active() {
    return this.racing && this.position.board.home < this.goal;
  }

  get moves() {
    return this.#confirmedMoves + this.#unanswered.flatMap(({ moves }) => moves ?? []).length;
  }

  /** Milliseconds that moves take to be acknowledged just now, or 0 if none was made lately. */
  get lag() {
    const now = performance.now();
    const recent = now - this.#lastReply.at < LAG_REMEMBERED ? this.#lastReply.trip : 0;
    return Math.max(recent, now - (this.#unanswered[0]?.sentAt ?? now));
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
    // An outage that is over says nothing of the new connection.
    for (const action of this.#unanswered) action.sentAt = performance.now();
    const stored = this.#unanswered.filter(({ n }) => n <= seat.n);
    const rest = this.#unanswered.slice(stored.length);
    // What is left is only good if the server's history is the one that this page knows.
    const known = stored.reduce(this.#after, this.#confirmed);
    const same = seat.n === this.#n + stored.length && `${known.gestures}` === `${seat.gestures}`;
    if (!same) this.#lose(this.#n + this.#unanswered.length - seat.n, "The server lost");
    this.#confirmedMoves = seat.you.moves;
    this.#take(seat, same ? rest : []);
    this.#resend();
  }

  /** @type {(from: Position, action: Action) => Position} */
  #after = (from, { moves, auto = false }) =>
    moves ? afterGesture(from, moves, auto, this.#faces.get(from.board.stock)) : afterUndo(from);

  /**
   * Note the next cards of a stock of this size. They reach the board only by being drawn.
   * @param {number} stock
   * @param {Card[]} cards
   */
  #learn(stock, cards = []) {
    for (const [depth, card] of cards.entries()) this.#faces.set(stock - depth, card);
  }

  /** @param {Pick<Action, "moves" | "auto">} content */
  #act(content) {
    const n = this.#n + this.#unanswered.length + 1;
    const action = { ...content, n, sentAt: performance.now() };
    this.position = this.#after(this.position, action);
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
      (reply) => round === this.#round && this.#accepted(action, reply),
      (refusal) => round === this.#round && this.#refused(refusal),
    );
  }

  #resend() {
    this.#round++;
    for (const action of this.#unanswered) this.#send(action);
  }

  /**
   * @param {Action} action
   * @param {{drawn?: Card | null, ahead?: Card[]}} reply
   */
  #accepted(action, { drawn, ahead }) {
    if (drawn) this.#learn(this.#confirmed.board.stock, [drawn]);
    this.#confirmed = this.#after(this.#confirmed, action);
    this.#learn(this.#confirmed.board.stock, ahead);
    this.#lastReply = { at: performance.now(), trip: performance.now() - action.sentAt };
    this.#confirmedMoves += action.moves?.length ?? 0;
    this.#n = action.n;
    this.#unanswered.shift();
    if ((drawn || ahead) && this.position.board.piles.w.includes(FACE_DOWN)) this.#predict(true);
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
    else this.#lose(this.#unanswered.length, "The race ended without");
    this.#take(frame, []);
  }

  /**
   * @param {number} actions
   * @param {string} cause
   */
  #lose(actions, cause) {
    if (actions < 1) return;
    this.loss = `${cause} your last ${actions > 1 ? `${actions} moves` : "move"}.`;
    this.onloss(this.loss);
  }

  /**
   * @param {Pick<RefusalFrame, "n" | "board" | "gestures" | "ahead">} seat
   * @param {Action[]} unanswered
   */
  #take({ n = 0, board, gestures = [], ahead }, unanswered) {
    if (board) {
      this.#n = n;
      this.#confirmed = { board: fromJson(board), gestures };
      this.#learn(board.stock, ahead);
    }
    this.#unanswered = unanswered;
    this.#predict(false);
  }

  /** @param {boolean} turned */
  #predict(turned) {
    this.position = this.#unanswered.reduce(this.#after, this.#confirmed);
    this.onchange(turned);
  }
}
