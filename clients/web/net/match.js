// One match as this page knows it, kept current through pushes and reconnects.

import { Refusal, server } from "./connection.js";
import { Seat } from "./seat.js";

/** @type {Record<string, MatchState["phase"]>} */
const PHASE_AFTER = { countdown: "countdown", started: "racing", finished: "finished" };

export class Match {
  /** @type {Seat | null} */
  seat = null;
  seated = false;
  /** Which boards to follow, or null when not watching. @type {object | null} */
  watching = null;
  /** @type {Set<(event: Frame) => void>} */
  #listeners = new Set();
  /** The player's own row. @type {Row | undefined} */
  you;
  /** Whether a newer connection has the seat. */
  replaced = false;
  /** Why this page can't go on with the match. @type {unknown} */
  lost = null;

  /**
   * @param {MatchState} state
   * @param {AbortSignal} signal
   */
  constructor(state, signal) {
    this.state = state;
    this.code = state.match;
    server.listen(signal, (push) => {
      if (push.type === "offline") this.seat?.suspend();
      else if (push.type === "online") this.#enterAgain();
      else if (push.match === this.code) this.#apply(push);
      else return;
      this.#tell(push);
    });
    signal.addEventListener("abort", () => {
      // A seat in a running race is kept, so that going back by mistake costs nothing.
      const type = this.seated && this.state.phase === "lobby" ? "leave" : "unwatch";
      if (this.watching || type === "leave")
        server.send(type, { match: this.code }).catch(() => {});
    });
  }

  get hosting() {
    return this.state.host === server.player;
  }

  /** @param {string} type */
  ask(type, fields = {}) {
    return server.ask(type, { match: this.code, ...fields });
  }

  /**
   * Hear each push, and `watched` and `changed`, after the state has taken it in.
   * @param {AbortSignal} signal
   * @param {(event: Frame) => void} listener
   */
  listen(signal, listener) {
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /**
   * Call `draw` now, and whenever the state may have changed.
   * @param {AbortSignal} signal
   * @param {() => void} draw
   */
  render(signal, draw) {
    this.listen(signal, draw);
    draw();
  }

  refresh() {
    this.#tell({ type: "changed" });
  }

  async join() {
    // Still watching a race that one has joined would show the rivals' cards.
    if (this.watching && !this.seated) await this.ask("unwatch");
    this.seat?.suspend();
    const reply = await this.ask("join");
    Object.assign(this.state, reply);
    if (!this.seated) this.watching = null;
    this.you = reply.you;
    this.seated = true;
    this.replaced = false;
    if (reply.board) {
      this.seat ??= new Seat(this.state, reply.board);
      this.seat.resume(reply);
    }
    this.refresh();
  }

  /** @param {{offset?: number, follow?: unknown[]}} boards */
  async watch(boards = { offset: 0 }) {
    const reply = await this.ask("watch", boards);
    this.watching = boards;
    Object.assign(this.state, reply);
    this.#tell({ ...reply, offset: boards.offset, type: "watched" });
  }

  async giveUpSeat() {
    await this.ask("leave");
    this.seated = false;
    this.you = undefined;
    await this.watch();
  }

  async #enterAgain() {
    try {
      if (this.seated && !this.replaced) await this.join();
      if (this.watching) await this.watch(this.watching);
    } catch (error) {
      if (!(error instanceof Refusal && error.passing)) this.lost = error;
      else if (server.online && this.#listeners.size) this.#enterAgain();
      this.refresh();
    }
  }

  /** @param {Frame} push */
  #apply({ type, ...fields }) {
    const { state } = this;
    if (type === "resync") this.#enterAgain();
    else if (type === "replaced") this.replaced = true;
    else if (type === "removed") this.lost = "the host removed you";
    else if (type === "rematch") state.rematch = fields.next;
    else if (type === "chat") state.chat.push(/** @type {ChatLine} */ (fields));
    else if (type !== "moved") Object.assign(state, fields);
    state.phase = PHASE_AFTER[type] ?? state.phase;
    if (type === "finished") state.players = fields.standings;
    if (type === "started" && this.seated) this.seat ??= new Seat(state, fields.board);
  }

  /** @param {Frame} event */
  #tell(event) {
    this.you = this.state.players.find(({ player }) => player === server.player) ?? this.you;
    if (this.seat) {
      const status = this.you?.status ?? "racing";
      this.seat.racing = this.state.phase === "racing" && status === "racing";
    }
    for (const listener of [...this.#listeners]) listener(event);
  }
}
