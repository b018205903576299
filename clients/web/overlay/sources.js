// What an overlay's address leads to: the match to show next, and what to show between races.

import { server } from "../net/connection.js";

/**
 * @typedef {object} Listing
 * @property {string | null} match
 * @property {string} [title]
 * @property {Protocol.PartyState} [party] Only once the audience has seen all that it tells of.
 * @property {Reply<"tournament">} [tournament] Likewise.
 */

/**
 * It is asked whenever no race is on the screen. `aired` says whether a match's finish has been.
 * @typedef {(aired: (match: string) => boolean) => Promise<Listing>} Source
 */

/** @type {(code: string) => Source} */
const party = (code) => async (aired) => {
  const state = await server.ask("party", { party: code, unseen: true });
  const [title, last] = [state.title ?? undefined, state.matches.at(-1)];
  // The table is never late, so it waits for the delayed finish of the last race in it.
  if (last && !aired(last)) return { match: last, title };
  return { match: state.match, title, party: state };
};

/**
 * A match leads on to its party where its code is an invitation, and else to public rematches.
 * @param {string} code
 * @returns {Source}
 */
function match(code) {
  let current = code;
  return async (aired) => {
    const state = await server.ask("look", { match: current });
    current = state.match;
    if (state.phase === "finished" && !aired(current)) return { match: current };
    if (state.party) return party(state.party)(aired);
    current = state.rematch ?? current;
    return { match: current };
  };
}

/**
 * The bracket is never late, so each reading of it is held back for the spectator delay.
 * @param {string} code
 * @returns {Source}
 */
function tournament(code) {
  /** Oldest first. @type {Reply<"tournament">[]} */
  const readings = [];
  let outdated = true;
  /** @param {Reply<"tournament">} state */
  const hasWaited = ({ now, settings: { spectator_delay: delay } }) =>
    !delay || now + delay * 1000 <= server.now();

  // Readings are taken during a race too, since they are needed a delay later.
  async function refresh() {
    outdated = true;
    readings.push(await server.ask("tournament", { tournament: code, follow: true }));
    outdated = false;
    readings.splice(0, readings.findLastIndex(hasWaited));
  }
  const refreshQuietly = () => readings.length && refresh().catch(() => {});
  server.statusChanges.listen(null, (status) => status === "online" && refreshQuietly());
  server.pushes.listen(null, (push) => push.type === "tournament_changed" && refreshQuietly());

  return async (aired) => {
    if (outdated) await refresh();
    /** @param {Reply<"tournament">} state */
    const isDue = (state) =>
      hasWaited(state) ||
      !ended(state).length ||
      (state.phase === "finished" && aired(ended(state).at(-1) ?? ""));
    const due = readings.findLastIndex(isDue);
    const state = readings[Math.max(0, due)];
    if (due >= 0) return { match: state.watch, title: state.title, tournament: state };
    // The page has been open for less than the delay.
    const last = ended(state).at(-1) ?? "";
    return { match: aired(last) ? state.watch : last, title: state.title };
  };
}

/** @param {Reply<"tournament">} state */
const ended = ({ rounds }) => rounds.flat().flatMap(({ match, over }) => (over && match) || []);

/** By the first part of the address. @type {Record<string, (code: string) => Source>} */
export const SOURCES = { m: match, party, t: tournament };
