// A racer's game. Moves show at once; the server's answers confirm or correct them.

import { batch, computed, signal } from "@preact/signals";
import { Listeners } from "../base/listeners";
import { keysUnder, recall, remember } from "../base/storage";
import { DAY, pause } from "../base/timers";
import { fromJson } from "../rules/board";
import { DRAW, FACE_DOWN } from "../rules/cards";
import { afterGesture, afterUndo } from "../rules/position";
import { type Phrase, t } from "../text/messages";
import { server } from "./connection";
import type { Refusal } from "./refusal";

/** A gesture, or without `moves` an undo. */
interface Action {
  n: number;
  sentAt: number;
  moves?: Move[];
  auto?: boolean;
}

/** What is saved while the server has not answered every action, so that a reload can send them. */
interface Waiting {
  savedAt: number;
  n: number;
  confirmed: Position;
  faces: [number, Card][];
  unanswered: Action[];
}

// For how long the last reply's delay still counts as lag, so that a warning does not flicker.
const LAG_REMEMBERED = 4000;
const CHECK_EVERY = 30;
const WAITING_KEPT = 7 * DAY;

export class Seat implements Game {
  readonly id: string;
  readonly goal: number;
  readonly turned = new Listeners<void>();
  /** Told why moves that were shown have been taken back. */
  readonly setbacks = new Listeners<Refusal | Phrase>();
  #undoRule;
  #storageKey;
  #shown;
  #home = computed(() => this.position.board.home);
  #racing = signal(true);
  #loss = signal<Phrase | null>(null);
  #unanswered: Action[] = [];
  #n = 0;
  #confirmed: Position;
  #confirmedMoves = 0;
  /** Goes up whenever the replies still on their way must be ignored. */
  #generation = 0;
  /** False during an outage, and after "try later" until the backlog has drained. */
  #sendsAtOnce = true;
  #isRewinding = signal(false);
  /** The card that a draw turns, by the size of the stock before it. */
  #faces = new Map<number, Card>();
  #lastReply = { at: 0, trip: 0 };

  constructor({ match, settings, players }: MatchState, board: Protocol.Board, ahead?: Card[]) {
    this.id = match;
    this.goal = players.find((row) => row.player === server.player)?.goal ?? settings.goal;
    this.#undoRule = settings.undo;
    this.#storageKey = `waiting.${match}.${server.player}`;
    this.#confirmed = { board: fromJson(board), gestures: [] };
    this.#shown = signal({ position: this.#confirmed, moves: 0 });
    this.#learn(board.stock, ahead);
  }

  /** A seat with the actions that an earlier page left waiting. `resume` sends them. */
  static reopen(state: MatchState, board: Protocol.Board, ahead?: Card[]) {
    for (const key of keysUnder("waiting."))
      if (recall(key, { savedAt: 0 }).savedAt < Date.now() - WAITING_KEPT) remember(key, null);
    const seat = new Seat(state, board, ahead);
    const waiting = recall<Waiting | null>(seat.#storageKey, null);
    if (waiting) {
      seat.#n = waiting.n;
      seat.#confirmed = waiting.confirmed;
      seat.#faces = new Map(waiting.faces);
      seat.#unanswered = waiting.unanswered;
    }
    return seat;
  }

  get position() {
    return this.#shown.value.position;
  }

  get moves() {
    return this.#shown.value.moves;
  }

  /** Most moves leave this as it is, so what shows only this is not drawn again for them. */
  get home() {
    return this.#home.value;
  }

  get active() {
    return this.#racing.value && this.home < this.goal;
  }

  /** The latest word of moves that were shown and turned out to be gone. */
  get loss() {
    return this.#loss.value;
  }

  /** Milliseconds that moves take to be acknowledged just now, or 0 if none was made lately. */
  get lag() {
    const now = performance.now();
    const recent = now - this.#lastReply.at < LAG_REMEMBERED ? this.#lastReply.trip : 0;
    return Math.max(recent, now - (this.#unanswered[0]?.sentAt ?? now));
  }

  setRacing(racing: boolean) {
    this.#racing.value = racing;
  }

  undoRefusal() {
    const last = this.position.gestures.at(-1);
    if (this.#isRewinding.value) return t("net.goingBack");
    if (this.#undoRule === "off") return t("net.undo.off");
    if (!last) return t("net.undo.nothing");
    return this.#undoRule === "safe" && last.includes(DRAW) ? t("net.draw.final") : null;
  }

  playRefusal() {
    return this.#isRewinding.value ? t("net.goingBack") : null;
  }

  play(moves: Move[], auto: boolean) {
    this.#act({ moves, auto });
  }

  undo() {
    this.#act({});
  }

  /** Wait until the server has answered every action. False if the game or the page ends first. */
  async settled(closed: AbortSignal) {
    const goesOn = () => this.active && !closed.aborted;
    while (goesOn() && (this.#unanswered.length || !this.#sendsAtOnce)) await pause(CHECK_EVERY);
    return goesOn();
  }

  /**
   * Go back to the last position that can be won, and say whether that was done. Only the server
   * knows that position, so no move is taken meanwhile.
   */
  async rewind(closed: AbortSignal) {
    if (this.#isRewinding.value) return false;
    this.#isRewinding.value = true;
    try {
      await this.settled(closed);
      const n = this.#n + 1;
      // After an outage, either the seat that was resumed has gone back, or we ask again.
      while ((await this.settled(closed)) && this.#n < n) {
        const reply = await server
          .send("rewind", { match: this.id, n })
          .catch((refusal: Refusal) =>
            refusal.frame.code === "offline" ? pause(CHECK_EVERY) : Promise.reject(refusal),
          );
        if (reply) this.#take(reply, []);
      }
      return this.#n >= n;
    } finally {
      this.#isRewinding.value = false;
    }
  }

  /** Keep new actions back until `resume`. */
  suspend() {
    this.#sendsAtOnce = false;
    this.#generation++;
  }

  resume(seat: Reply<"join">) {
    this.#sendsAtOnce = true;
    // An outage that is over says nothing of the new connection.
    for (const action of this.#unanswered) action.sentAt = performance.now();
    const stored = this.#unanswered.filter(({ n }) => n <= seat.n);
    const rest = this.#unanswered.slice(stored.length);
    // What is left is only good if the server's history is the one that this page knows.
    const known = stored.reduce(this.#after, this.#confirmed);
    const same = seat.n === this.#n + stored.length && `${known.gestures}` === `${seat.gestures}`;
    if (!same) this.#lose("net.lost.byServer", this.#n + this.#unanswered.length - seat.n);
    this.#confirmedMoves = seat.you.moves;
    this.#take(seat, same ? rest : []);
    this.#resend();
  }

  #after = (from: Position, { moves, auto = false }: Action) =>
    moves ? afterGesture(from, moves, auto, this.#faces.get(from.board.stock)) : afterUndo(from);

  /** Note the next cards of a stock of this size. They reach the board only by being drawn. */
  #learn(stock: number, cards: Card[] = []) {
    for (const [depth, card] of cards.entries()) this.#faces.set(stock - depth, card);
  }

  #act(content: Pick<Action, "moves" | "auto">) {
    const n = this.#n + this.#unanswered.length + 1;
    const action = { ...content, n, sentAt: performance.now() };
    const position = this.#after(this.position, action);
    this.#unanswered.push(action);
    if (this.#sendsAtOnce) this.#send(action);
    this.#show(position);
    this.#save();
  }

  #send(action: Action) {
    const sentIn = this.#generation;
    const { n, moves, auto } = action;
    const answer = moves
      ? server.send("move", { match: this.id, n, moves, auto })
      : server.send("undo", { match: this.id, n });
    answer.then(
      (reply) => sentIn === this.#generation && this.#accepted(action, reply),
      (refusal) => sentIn === this.#generation && this.#refused(refusal),
    );
  }

  #resend() {
    this.#generation++;
    for (const action of this.#unanswered) this.#send(action);
  }

  /** After "try later", actions go one at a time: a backlog would use up what the first needs. */
  #sendOldest() {
    if (this.#unanswered.length) this.#send(this.#unanswered[0]);
    else this.#sendsAtOnce = true;
  }

  #accepted(action: Action, { drawn, ahead }: { drawn?: Card | null; ahead?: Card[] }) {
    if (drawn) this.#learn(this.#confirmed.board.stock, [drawn]);
    this.#confirmed = this.#after(this.#confirmed, action);
    this.#learn(this.#confirmed.board.stock, ahead);
    this.#lastReply = { at: performance.now(), trip: performance.now() - action.sentAt };
    this.#confirmedMoves += action.moves?.length ?? 0;
    this.#n = action.n;
    this.#unanswered.shift();
    if (!this.#sendsAtOnce) this.#sendOldest();
    this.#save();
    if (!(drawn || ahead) || !this.position.board.piles.w.includes(FACE_DOWN)) return;
    // As one change, so that the board is drawn once, with any autoplay that the new face allows.
    batch(() => {
      this.#predict();
      this.turned.tell();
    });
  }

  #refused(refusal: Refusal) {
    const { frame } = refusal;
    if (refusal.passing) {
      this.suspend();
      const sentIn = this.#generation;
      if (frame.code === "offline") return;
      setTimeout(() => {
        if (sentIn === this.#generation) this.#sendOldest();
      }, frame.retry_after ?? 500);
      return;
    }
    this.#generation++;
    this.#sendsAtOnce = true;
    if (frame.code !== "wrong_phase") this.setbacks.tell(refusal);
    else this.#lose("net.lost.atEnd", this.#unanswered.length);
    this.#take(frame, []);
  }

  #lose(cause: "net.lost.byServer" | "net.lost.atEnd", count: number) {
    if (count < 1) return;
    const loss = t(cause, { count });
    this.#loss.value = loss;
    this.setbacks.tell(loss);
  }

  #take(seat: Pick<RefusalFrame, "n" | "board" | "gestures" | "ahead">, unanswered: Action[]) {
    const { n = 0, board, gestures = [], ahead } = seat;
    if (board) {
      this.#n = n;
      this.#confirmed = { board: fromJson(board), gestures };
      this.#learn(board.stock, ahead);
    }
    this.#unanswered = unanswered;
    this.#predict();
    this.#save();
  }

  #predict() {
    this.#show(this.#unanswered.reduce(this.#after, this.#confirmed));
  }

  #show(position: Position) {
    const waiting = this.#unanswered.flatMap(({ moves }) => moves ?? []).length;
    this.#shown.value = { position, moves: this.#confirmedMoves + waiting };
  }

  #save() {
    const waiting: Waiting = {
      savedAt: Date.now(),
      n: this.#n,
      confirmed: this.#confirmed,
      faces: [...this.#faces],
      unanswered: this.#unanswered,
    };
    remember(this.#storageKey, this.#unanswered.length ? waiting : null);
  }
}
