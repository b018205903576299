// Keeps an overlay on the right match, through one race after another and any outage.

import { pause } from "../base/timers.js";
import { Match } from "../legacy/match.js";
import { server } from "../net/connection.js";
import { LiveBoards } from "../net/live-boards.js";
import { Refusal } from "../net/refusal.js";

/** @import { Listing, Source } from "./sources.js" */

const ASK_EVERY = 1000;
// A wrong code counts against the whole address, the streamer's own browser included.
const ASK_AFTER_WRONG_CODE = 60_000;
const RESULTS_STAY = 12_000;

// The server's own messages may hold a code, so none is shown.
/** @type {Record<string, string>} */
const TROUBLES = {
  not_found: "This link leads to nothing on this server",
  forbidden: "This is closed to new spectators. If it is locked, unlock it for a moment",
  limit: "The server is full. Trying again…",
};

export class Programme {
  /** @type {Listing} */
  listing = { match: null };
  /** The match that is watched. @type {{match: Match, live: LiveBoards} | null} */
  onAir = null;
  /** What is wrong, in words that the audience may see. */
  trouble = "";
  /** @type {{state: MatchState, until: number} | null} */
  #results = null;
  /** The matches whose finish, however delayed, has come. @type {Set<string>} */
  #aired = new Set();
  #leave = new AbortController();
  #source;

  /** @param {Source} source */
  constructor(source) {
    this.#source = source;
  }

  /** Whether a countdown or a race is on. Nothing takes the screen from one. */
  get running() {
    const match = this.onAir?.match;
    return !!match && !match.lost && ["countdown", "racing"].includes(match.state.phase);
  }

  /** The race that has just ended on the screen, for a while. */
  get results() {
    const fresh = !this.running && server.now() < (this.#results?.until ?? 0);
    return fresh ? this.#results?.state : undefined;
  }

  /** Never ends, and never fails. */
  async run() {
    for (;;) {
      let wait = ASK_EVERY;
      try {
        if (server.refusal) await server.tryAgain(server.name);
        if (!this.running && (await this.#moveOn())) wait = 0;
        this.trouble = "";
      } catch (error) {
        const code = error instanceof Refusal ? error.frame.code : "";
        this.trouble = TROUBLES[code] ?? "Reconnecting…";
        if (code === "not_found") wait = ASK_AFTER_WRONG_CODE;
      }
      await pause(wait);
    }
  }

  /** True if it went to another match. */
  async #moveOn() {
    const listing = await this.#source((code) => this.#aired.has(code));
    const [code, shown] = [listing.match, this.onAir?.match];
    if (this.running) return false;
    this.listing = listing;
    if (!code || this.#aired.has(code) || (code === shown?.code && !shown.lost)) return false;
    try {
      await this.#watch(code);
    } catch (error) {
      // A party outlives the matches that the server keeps.
      const gone = error instanceof Refusal && ["not_found", "damaged"].includes(error.frame.code);
      if (!gone) throw error;
      this.#aired.add(code);
    }
    return true;
  }

  /** @param {string} code */
  async #watch(code) {
    const state = await server.ask("look", { match: code });
    this.#leave.abort();
    this.#leave = new AbortController();
    this.onAir = null;
    const { signal } = this.#leave;
    const match = new Match(state, signal);
    const live = new LiveBoards(match, signal);
    // What `look` gave is never late, so nothing is shown before this reply has replaced it.
    await match.watch({ follow: [], unseen: true });
    this.onAir = { match, live };
    let wasOn = false;
    match.render(signal, () => {
      if (state.phase === "finished") this.#aired.add(code);
      if (state.phase === "finished" && wasOn && state.starts_at !== null)
        this.#results = { state, until: server.now() + RESULTS_STAY };
      wasOn = state.phase !== "finished";
    });
  }
}
