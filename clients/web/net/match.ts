// One match as this page knows it, kept current through pushes and reconnects.
// A component that reads any of a `Match`'s getters follows its changes.

import { signal } from "@preact/signals";
import { Listeners } from "../base/listeners";
import { t } from "../text/messages";
import { type Status, server } from "./connection";
import { leave, leaveWithPage } from "./leaving";
import { followParty } from "./party";
import { isPassing, Refusal } from "./refusal";
import { Seat } from "./seat";

type MatchPush = Exclude<Extract<Push, { match: string }>, { type: "tournament_changed" }>;
type Followed = Omit<Fields<"watch">, "match">;

type MatchEvent =
  | MatchPush
  | { type: "watched"; reply: Reply<"watch">; offset?: number }
  | { type: "changed" | Status };

interface Facts {
  state: MatchState;
  you?: Protocol.Player;
  seat: Seat | null;
  seated: boolean;
  watching: Followed | null;
  replaced: boolean;
  lost: unknown;
  party: Protocol.PartyState | null;
}

/** The state after a push, or null for a push that only a newer server knows. */
function after(state: MatchState, push: MatchPush): MatchState | null {
  switch (push.type) {
    case "progress": {
      const rows = push.whole ? push.players : [...state.players, ...push.players];
      const latest = new Map(rows.map((row) => [row.player, row]));
      return { ...state, ...push, players: [...latest.values()].sort((a, b) => a.place - b.place) };
    }
    case "lobby":
    case "audience":
    case "may":
    case "par":
      return { ...state, ...push };
    case "countdown":
      return { ...state, ...push, phase: "countdown" };
    case "started":
      return { ...state, ...push, phase: "racing" };
    case "finished": {
      const starts_at = push.started ? state.starts_at : null;
      return { ...state, ...push, phase: "finished", players: push.standings, starts_at };
    }
    case "chat":
      return { ...state, chat: [...state.chat, push] };
    case "rematch":
      return { ...state, rematch: push.next };
    case "next_race":
      return { ...state, next_race: push.next_race, rematch: push.next_race?.match ?? null };
    case "moved":
    case "notice":
    case "reaction":
    case "removed":
    case "replaced":
    case "resync":
      return state;
    default:
      // The type checker stops here when the protocol gains a push that has no case.
      push satisfies never;
      return null;
  }
}

export class Match {
  readonly code: string;
  /** False on a page that was opened to look back. */
  readonly sawItLive: boolean;
  /** Told after the state has taken an event in. It is for sounds and the like, not for drawing. */
  readonly events = new Listeners<MatchEvent>();
  #facts;
  #closed;
  #followsParty = false;

  constructor(state: MatchState, closed: AbortSignal) {
    this.code = state.match;
    this.sawItLive = state.phase !== "finished";
    this.#closed = closed;
    const outside = { seat: null, seated: false, watching: null, replaced: false };
    this.#facts = signal<Facts>({ state, ...outside, lost: null, party: null });
    server.statusChanges.listen(closed, (type) => {
      if (type === "online") this.#enterAgain();
      else this.seat?.suspend();
      this.#update({}, { type });
    });
    server.pushes.listen(closed, (push) => {
      if (push.type !== "tournament_changed" && "match" in push && this.#concerns(push))
        this.#take(push);
    });
    leaveWithPage(this, closed);
  }

  get state() {
    return this.#facts.value.state;
  }

  /** The player's own row. */
  get you() {
    return this.#facts.value.you;
  }

  /** The player's game, once the cards are dealt. */
  get seat() {
    return this.#facts.value.seat;
  }

  get seated() {
    return this.#facts.value.seated;
  }

  /** Which boards are followed, or null when not watching. */
  get watching() {
    return this.#facts.value.watching;
  }

  /** Whether another connection has the seat. */
  get replaced() {
    return this.#facts.value.replaced;
  }

  /** Why this page can't go on with the match, or null. */
  get lost() {
    return this.#facts.value.lost;
  }

  /** Null for a guest, and until the player has come in. */
  get party() {
    return this.#facts.value.party;
  }

  get entered() {
    return this.seated || !!this.watching;
  }

  /** Whether the server offers this request to this viewer now. */
  may(request: RequestType) {
    return this.state.may.includes(request);
  }

  /** Whether it offers this request, aimed at that player. */
  mayFor(player: string, request: RequestType) {
    return !!this.state.may_for[player]?.includes(request);
  }

  /** Ask about this match. */
  ask<T extends RequestType>(type: T, ...[fields]: Arguments<Omit<Fields<T>, "match">>) {
    return server.ask(type, { match: this.code, ...fields } as Fields<T>);
  }

  /** Take the reply to `look`. Whoever has not come in gets none of the match's own pushes. */
  seenFromOutside(state: MatchState) {
    if (!this.entered) this.#update({ state });
  }

  /** Take a seat. If that is refused, a spectator goes on watching. */
  async join() {
    // Still watching a race that one has joined would show the rivals' cards.
    const watched = !this.seated && this.watching;
    if (watched) await this.ask("unwatch");
    this.seat?.suspend();
    const reply = await this.ask("join").catch(async (error) => {
      if (watched) await this.#enterAgain();
      throw error;
    });
    const state = { ...this.state, ...reply };
    const seat = this.seat ?? (reply.board && Seat.reopen(state, reply.board, reply.ahead));
    if (reply.board) seat?.resume(reply);
    const watching = this.seated ? this.watching : null;
    this.#update({ state, you: reply.you, seat, seated: true, watching, replaced: false });
  }

  async watch(asked: Followed = { offset: 0 }) {
    const reply = await this.ask("watch", asked);
    // A skip that came before the finish must not be repeated by a reconnect after it.
    const watching = reply.phase === "finished" ? asked : { ...asked, skip_delay: false };
    const state = { ...this.state, ...reply };
    const replaced = this.replaced && this.seated;
    this.#update(
      { state, watching, replaced },
      { type: "watched", reply, offset: watching.offset },
    );
  }

  /** Keeps a finished match current in a tab whose seat another connection has. */
  watchResults() {
    this.watch({ offset: 0, skip_delay: true }).catch(() => {});
  }

  /** Watch instead. If that is refused, the player takes the seat again. */
  async giveUpSeat() {
    await this.ask("leave");
    // Nobody is told until the player is watching, so that no screen is shown for the gap.
    const reply = await this.ask("watch", { offset: 0 }).catch(async (error) => {
      await this.#enterAgain();
      throw error;
    });
    const state = { ...this.state, ...reply };
    const facts = { state, seated: false, you: undefined, watching: { offset: 0 } };
    this.#update(facts, { type: "watched", reply, offset: 0 });
  }

  /** A party has one conversation, whichever of its matches a line comes under. */
  #concerns({ type, match }: MatchPush) {
    const { party } = this;
    if (match === this.code) return true;
    return type === "chat" && (party?.match === match || !!party?.matches.includes(match));
  }

  #take(push: MatchPush) {
    const state = after(this.#facts.value.state, push);
    if (!state) return;
    const change: Partial<Facts> = { state };
    if (push.type === "started" && this.seated)
      change.seat = this.seat ?? new Seat(state, push.board, push.ahead);
    else if (push.type === "removed") change.lost = t("net.removed");
    else if (push.type === "replaced") change.replaced = true;
    else if (push.type === "resync") this.#enterAgain();
    if (change.replaced && state.phase === "finished") this.watchResults();
    this.#update(change, push);
  }

  #takeParty(party: Protocol.PartyState | null) {
    if (!party) return this.#update({ party, lost: t("net.removed") });
    const { owner, cohosts, locked } = party;
    // An unfinished match has pushes of its own, which come sooner.
    if (this.state.phase === "finished")
      return this.#update({ party, state: { ...this.state, owner, cohosts, locked } });
    this.#update({ party });
  }

  async #enterAgain() {
    try {
      // The server remembers an invite only for the connection that showed it.
      const { party } = this.state;
      if (party && !this.entered) await server.ask("party", { party }).catch(() => {});
      if (this.seated && !this.replaced) await this.join();
      if (this.watching && !this.#closed.aborted) await this.watch(this.watching);
    } catch (error) {
      // A spectator has taken a seat in another tab or on another device.
      if (error instanceof Refusal && error.frame.key === "watch_when_done")
        this.#update({ replaced: true });
      else if (!isPassing(error)) this.#update({ lost: error });
      else if (server.online && !this.#closed.aborted) this.#enterAgain();
    }
  }

  #update(change: Partial<Facts>, event: MatchEvent = { type: "changed" }) {
    const facts = { ...this.#facts.value, ...change };
    const { state, seat } = facts;
    // In a large field, pushes may leave the player's own row out.
    const you = state.players.find(({ player }) => player === server.player) ?? facts.you;
    seat?.setRacing(state.phase === "racing" && (you?.status ?? "racing") === "racing");
    this.#facts.value = { ...facts, you };
    // The page was left while its `join` or `watch` was on the way.
    if (this.#closed.aborted) return leave(this);
    if (state.party && this.entered && !this.watching?.unseen && !this.#followsParty) {
      this.#followsParty = true;
      followParty(state.party, this.#closed, (party) => this.#takeParty(party));
    }
    this.events.tell(event);
  }
}
