// One match as this page knows it, kept current through pushes and reconnects.

import { Listeners } from "../base/listeners.js";
import { Refusal, server } from "./connection.js";
import { Seat } from "./seat.js";

/**
 * @typedef {{type: "watched", reply: Reply<"watch">, offset?: number}} Watched
 * @typedef {Push | Watched | {type: "changed" | "online" | "offline" | "refused"}} MatchEvent
 * @typedef {Omit<Fields<"watch">, "match">} Followed
 */

export class Match {
  /** @type {Seat | null} */
  seat = null;
  seated = false;
  /** Which boards to follow, or null when not watching. @type {Followed | null} */
  watching = null;
  /** @type {Listeners<MatchEvent>} */
  #listeners = new Listeners();
  #signal;
  /** The player's own row. @type {Protocol.Player | undefined} */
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
    this.#signal = signal;
    server.status.listen(signal, (type) => {
      if (type === "online") this.#enterAgain();
      else this.seat?.suspend();
      this.#tell({ type });
    });
    server.pushes.listen(signal, (push) => {
      if (push.type === "tournament_changed") return;
      if ("match" in push && push.match === this.code && this.#apply(push)) this.#tell(push);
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

  /**
   * Ask about this match.
   * @template {RequestType} T
   * @param {T} type
   * @param {Arguments<Omit<Fields<T>, "match">>} fields
   */
  ask(type, ...[fields]) {
    return server.ask(type, /** @type {Fields<T>} */ ({ match: this.code, ...fields }));
  }

  /**
   * Hear each event, after the state has taken it in.
   * @param {AbortSignal} signal
   * @param {(event: MatchEvent) => void} listener
   */
  listen(signal, listener) {
    this.#listeners.listen(signal, listener);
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
    const reply = await this.ask("join", { ahead: true });
    Object.assign(this.state, reply);
    if (!this.seated) this.watching = null;
    this.you = reply.you;
    this.seated = true;
    this.replaced = false;
    if (reply.board) {
      this.seat ??= new Seat(this.state, reply.board, reply.ahead);
      this.seat.resume(reply);
    }
    this.refresh();
  }

  /** @param {Followed} boards */
  async watch(boards = { offset: 0 }) {
    const reply = await this.ask("watch", boards);
    this.watching = boards;
    Object.assign(this.state, reply);
    this.#tell({ type: "watched", reply, offset: boards.offset });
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
      else if (server.online && !this.#signal.aborted) this.#enterAgain();
      this.refresh();
    }
  }

  /**
   * Take a push into the state. False for one that only a newer server knows, which is ignored.
   * @param {Extract<Push, {match: string}>} push
   */
  #apply(push) {
    const { state } = this;
    switch (push.type) {
      case "lobby":
      case "progress":
      case "audience":
      case "par":
        Object.assign(state, push);
        break;
      case "countdown":
        Object.assign(state, push).phase = "countdown";
        break;
      case "started":
        Object.assign(state, push).phase = "racing";
        if (this.seated) this.seat ??= new Seat(state, push.board, push.ahead);
        break;
      case "finished":
        Object.assign(state, push).phase = "finished";
        state.players = push.standings;
        if (push.started === false) state.starts_at = null;
        break;
      case "chat":
        state.chat.push(push);
        break;
      case "rematch":
        state.rematch = push.next;
        break;
      case "removed":
        this.lost = "the host removed you";
        break;
      case "replaced":
        this.replaced = true;
        break;
      case "resync":
        this.#enterAgain();
        break;
      case "moved":
        break;
      default:
        // The type checker stops here when the protocol gains a push that has no case.
        /** @satisfies {never} */ (push);
        return false;
    }
    return true;
  }

  /** @param {MatchEvent} event */
  #tell(event) {
    this.you = this.state.players.find(({ player }) => player === server.player) ?? this.you;
    if (this.seat) {
      const status = this.you?.status ?? "racing";
      this.seat.racing = this.state.phase === "racing" && status === "racing";
    }
    this.#listeners.tell(event);
  }
}
