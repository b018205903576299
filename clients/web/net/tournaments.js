// The tournaments that this tab follows, for as long as it is open and through reconnects.

import { Listeners } from "../base/listeners.js";
import { pause } from "../base/timers.js";
import { server } from "./connection.js";

/** @typedef {Reply<"tournament">} Tournament */
/** @typedef {Omit<Protocol.Pushes["tournament_changed"], "type">} Directions */

// Milliseconds between two reads, for each entrant: a large bracket has many readers.
const REST_PER_ENTRANT = 5;

/** Where the player is to be now, by tournament. @type {Map<string, Directions>} */
export const directions = new Map();
/** @type {Listeners<Directions>} */
export const redirected = new Listeners();

/** @param {Directions} now */
function take(now) {
  directions.set(now.tournament, now);
  redirected.tell(now);
}

/**
 * Read a tournament, and keep its directions current from now on.
 * @param {string} code
 */
export async function followTournament(code) {
  const state = await server.ask("tournament", { tournament: code, follow: true });
  const { tournament, version, phase, rounds, match, starts_by, watch } = state;
  take({ tournament, version, phase, round: rounds.length, match, starts_by, watch });
  return state;
}

/**
 * Call `draw` with `state`, and with each later one while the tab is in view.
 * @param {Tournament} state
 * @param {AbortSignal} signal
 * @param {(state: Tournament) => void} draw
 */
export function renderTournament(state, signal, draw) {
  const { tournament } = state;
  let reading = false;
  async function catchUp() {
    const now = directions.get(tournament);
    if (reading || signal.aborted || document.hidden) return;
    if (!now || now.version === state.version) return;
    reading = true;
    const fresh = await server.ask("tournament", { tournament }).catch(() => null);
    if (fresh && !signal.aborted && fresh.version !== state.version) draw(fresh);
    state = fresh ?? state;
    await pause(REST_PER_ENTRANT * state.entrants.length);
    reading = false;
    if (now !== directions.get(tournament)) catchUp();
  }
  redirected.listen(signal, catchUp);
  document.addEventListener("visibilitychange", catchUp, { signal });
  if (!signal.aborted) draw(state);
}

server.pushes.listen(null, (push) => push.type === "tournament_changed" && take(push));
server.status.listen(null, (status) => {
  if (status !== "online") return;
  for (const code of directions.keys()) followTournament(code).catch(() => {});
});
