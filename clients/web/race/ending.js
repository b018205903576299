// Ending a race early, and the offer to do so for those who are left waiting.

import { every } from "../base/timers.js";
import { button, confirmThen } from "../legacy/controls.js";
import { server } from "../net/connection.js";

/** @import { Match } from "../legacy/match.js" */

/** @type {(match: Match, style?: string) => HTMLElement} */
export function endButton(match, style) {
  function ask() {
    const racing = match.state.phase === "racing";
    const text = racing ? "Those still racing stop where they are." : "It will count nowhere.";
    confirmThen("End the race?", text, "End it", () => match.ask("end"));
  }
  return button("End the race", ask, style);
}

/**
 * Shown to a host who is done, and to any other player who is, once the last racers are idle.
 * @type {(match: Match, signal: AbortSignal) => HTMLElement}
 */
export function endOffer(match, signal) {
  const element = endButton(match);
  every(250, signal, () => {
    const { you, state, hosting } = match;
    const done = state.phase === "racing" && you && you.status !== "racing";
    element.hidden = !(done && (hosting || server.now() >= (state.idle_at ?? Infinity)));
  });
  return element;
}
