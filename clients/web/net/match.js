// One match as this page knows it, kept current through pushes and reconnects.

import { Listeners } from "../base/listeners.js";
import { Refusal, server } from "./connection.js";
import { leave, leaveWithPage } from "./leaving.js";
import { followParty } from "./party.js";
import { Seat } from "./seat.js";

/**
 * @typedef {{type: "watched", reply: Reply<"watch">, offset?: number}} Watched
 * @typedef {Push | Watched | {type: "changed" | "online" | "offline" | "refused"}} MatchEvent
 * @typedef {Omit<Fields<"watch">, "match">} Followed
 */

const REMOVED = "the host removed you";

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
  /** Null for a guest, and until the player has come in. @type {Protocol.PartyState | null} */
  party = null;
  #followsParty = false;

  /**
   * @param {MatchState} state
   * @param {AbortSignal} signal
   */
  constructor(state, signal) {
    this.state = state;
    this.code = state.match;
    /** False on a page that was opened to look back. */
    this.sawItLive = state.phase !== "finished";
    this.#signal = signal;
    server.status.listen(signal, (type) => {
      if (type === "online") this.#enterAgain();
      else this.seat?.suspend();
      this.#tell({ type });
    });
    server.pushes.listen(signal, (push) => {
      if (push.type === "tournament_changed") return;
      if (!("match" in push && this.#concerns(push))) return;
      if (this.#apply(push)) this.#tell(push);
    });
    leaveWithPage(this, signal);
  }

  get entered() {
    return this.seated || !!this.watching;
  }

  get hosting() {
    const { owner, cohosts, host } = this.state;
    return (owner ? [owner, ...cohosts, this.standIn] : [host]).includes(server.player);
  }

  /** Who runs this match while its party's owner and co-hosts are away. */
  get standIn() {
    const { owner, cohosts, host, phase } = this.state;
    const hosts = [owner, ...cohosts];
    if (!owner || hosts.includes(host)) return null;
    // A finished match keeps its last host, who stands in only until a rightful one is back.
    const back = this.party?.members.some((x) => x.connected && hosts.includes(x.player));
    return phase === "finished" && (back || this.party?.match !== this.code) ? null : host;
  }

  /** Whether a seat is worth asking for: the lock lets in the members who have had one. */
  get mayJoin() {
    return !this.state.locked || this.hosting || !!this.state.party;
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

  /**
   * Call `draw` now, and whenever what `read` gives has changed. Drawing buttons anew for each move
   * in a race would swallow clicks on them.
   * @param {AbortSignal} signal
   * @param {() => unknown} read
   * @param {() => void} draw
   */
  renderChanges(signal, read, draw) {
    let drawn = "";
    this.render(signal, () => {
      const key = JSON.stringify([read()]);
      if (key !== drawn) draw();
      drawn = key;
    });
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

  /** @param {Protocol.PartyState | null} party */
  #takeParty(party) {
    this.party = party;
    if (party) {
      const { owner, cohosts, locked } = party;
      // An unfinished match has pushes of its own, which come sooner.
      if (this.state.phase === "finished") Object.assign(this.state, { owner, cohosts, locked });
      // The tab that lost its seat hears of the finish only from the party.
      else if (this.replaced && (party.over || party.match !== this.code))
        this.watch({ offset: 0, skip_delay: true }).catch(() => {});
    } else this.lost = REMOVED;
    this.refresh();
  }

  /**
   * A party has one conversation, whichever of its matches a line comes under.
   * @param {Extract<Push, {match: string}>} push
   */
  #concerns({ type, match }) {
    const { party } = this;
    if (match === this.code) return true;
    return type === "chat" && (party?.match === match || !!party?.matches.includes(match));
  }

  async #enterAgain() {
    try {
      if (this.seated && !this.replaced) await this.join();
      if (this.watching && !this.#signal.aborted) await this.watch(this.watching);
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
      case "progress": {
        const rows = push.whole ? push.players : [...state.players, ...push.players];
        const latest = new Map(rows.map((row) => [row.player, row]));
        Object.assign(state, push).players = [...latest.values()].sort((a, b) => a.place - b.place);
        break;
      }
      case "lobby":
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
        if (!push.started) state.starts_at = null;
        break;
      case "chat":
        state.chat.push(push);
        break;
      case "rematch":
        state.rematch = push.next;
        break;
      case "removed":
        this.lost = REMOVED;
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
    // The page was left while its `join` or `watch` was on the way.
    if (this.#signal.aborted) return leave(this);
    if (this.state.party && this.entered && !this.watching?.unseen && !this.#followsParty) {
      this.#followsParty = true;
      followParty(this.state.party, this.#signal, (party) => this.#takeParty(party));
    }
    this.you = this.state.players.find(({ player }) => player === server.player) ?? this.you;
    if (this.seat) {
      const status = this.you?.status ?? "racing";
      this.seat.racing = this.state.phase === "racing" && status === "racing";
    }
    this.#listeners.tell(event);
  }
}
