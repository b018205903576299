// Tournaments for hand-built screens, which are told of changes and patch the page.

import { untracked } from "@preact/signals";
import { effectUntil } from "../base/lifetime.js";
import { Listeners } from "../base/listeners.js";
import { directions, keepCurrent } from "../net/tournaments.js";

/** @import { Directions, Tournament } from "../net/tournaments.js" */

/** @type {Listeners<Directions>} */
export const redirected = new Listeners();
let known = directions.value;
directions.subscribe((all) => {
  const changed = Object.values(all).filter((now) => now !== known[now.tournament]);
  known = all;
  for (const now of changed) redirected.tell(now);
});

/** @type {(first: Tournament, signal: AbortSignal, draw: (state: Tournament) => void) => void} */
export function renderTournament(first, signal, draw) {
  const state = keepCurrent(first, signal);
  effectUntil(signal, () => {
    const now = state.value;
    untracked(() => draw(now));
  });
}
