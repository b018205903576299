// Keeps an overlay on the right match, through one race after another and any outage.

import { computed, signal } from "@preact/signals";
import { effectUntil } from "../base/lifetime";
import { pause } from "../base/timers";
import { server } from "../net/connection";
import { LiveBoards } from "../net/live-boards";
import { Match } from "../net/match";
import { Refusal } from "../net/refusal";
import type { Listing, Source } from "./sources";

// A check asks the server only for what has changed, or has failed.
const [CHECK_EVERY, ASK_AFTER_FAILURE] = [250, 1000];
// A wrong code counts against the whole address, the streamer's own browser included.
const ASK_AFTER_WRONG_CODE = 60_000;
// Milliseconds for which a result keeps the screen: from another race, and otherwise.
const [RESULT_HOLDS, RESULT_STAYS] = [8000, 12_000];

/** The server's own messages may hold a code, so the audience gets one of ours for each kind. */
export type Trouble = "not_found" | "forbidden" | "limit" | "offline";

function troubleOf(error: unknown): Trouble {
  const code = error instanceof Refusal ? error.frame.code : "";
  return code === "not_found" || code === "forbidden" || code === "limit" ? code : "offline";
}

export class Programme {
  /** The server's time, as often as anything on the screen needs it. */
  readonly now = signal(server.now());
  readonly listing = signal<Listing>({ match: null });
  /** The match that is watched. */
  readonly onAir = signal<LiveBoards | null>(null);
  readonly trouble = signal<Trouble | null>(null);
  #finish = signal<{ match: Match; at: number } | null>(null);
  #aired = new Set<string>();
  #leave = new AbortController();
  #isRunning = computed(() => {
    const match = this.onAir.value?.match;
    return !!match && !match.lost && ["countdown", "racing"].includes(match.state.phase);
  });
  #justEnded = computed(() =>
    !this.isRunning && this.#sinceFinish() < RESULT_STAYS ? this.#finish.value?.match : undefined,
  );

  constructor(readonly source: Source) {}

  /** Whether a countdown or a race is on. Nothing takes the screen from one. */
  get isRunning() {
    return this.#isRunning.value;
  }

  /** The race that has just ended on the screen, for a while. */
  get justEnded() {
    return this.#justEnded.value;
  }

  /** Never ends, and never fails. */
  async run() {
    for (;;) await pause(await this.check());
  }

  /** Move on if it is time to. Gives the milliseconds until the next check. */
  async check() {
    try {
      if (server.refusal) await server.tryAgain(server.name);
      const hasMoved = !this.isRunning && (await this.#moveOn());
      this.trouble.value = null;
      return hasMoved ? 0 : CHECK_EVERY;
    } catch (error) {
      this.trouble.value = troubleOf(error);
      return this.trouble.value === "not_found" ? ASK_AFTER_WRONG_CODE : ASK_AFTER_FAILURE;
    }
  }

  #sinceFinish() {
    return this.now.value - (this.#finish.value?.at ?? -Infinity);
  }

  /** True if it went to another match. */
  async #moveOn() {
    const listing = await this.source.read((code) => this.#aired.has(code));
    if (this.isRunning) return false;
    this.listing.value = listing;
    const [code, shown] = [listing.match, this.onAir.value?.match];
    if (!code || this.#aired.has(code) || (code === shown?.code && !shown.lost)) return false;
    if (this.#sinceFinish() < RESULT_HOLDS) return false;
    try {
      await this.#watch(code);
    } catch (error) {
      // A party outlives the matches that the server keeps.
      const isGone =
        error instanceof Refusal && ["not_found", "damaged"].includes(error.frame.code);
      if (!isGone) throw error;
      this.#aired.add(code);
    }
    return true;
  }

  async #watch(code: string) {
    const state = await server.ask("look", { match: code });
    this.#leave.abort();
    this.#leave = new AbortController();
    this.onAir.value = null;
    const closed = this.#leave.signal;
    const match = new Match(state, closed);
    const live = new LiveBoards(match, closed);
    // What `look` gave is never late, so nothing is shown before this reply has replaced it.
    await match.watch({ follow: [], unseen: true });
    let wasOn = false;
    effectUntil(closed, () => {
      const { phase, starts_at } = match.state;
      if (phase === "finished") this.#aired.add(code);
      if (phase === "finished" && wasOn && starts_at !== null)
        this.#finish.value = { match, at: server.now() };
      wasOn = phase !== "finished";
    });
    this.onAir.value = live;
  }
}
