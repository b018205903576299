// What the server is told when a match's page is left. A seat in a running race is never given up.

import { server } from "./connection.js";

/**
 * What decides how a match is left.
 * @typedef {object} Match
 * @property {string} code
 * @property {MatchState} state
 * @property {boolean} seated
 * @property {unknown} watching
 * @property {Protocol.Player} [you]
 * @property {boolean} hosting
 */

/** The code of the match whose page is open. */
let shown = "";

/** @type {(type: "leave" | "unwatch", match: string) => unknown} */
const tell = (type, match) => server.send(type, { match }).catch(() => {});

// A seat that was kept would count as being at the party, and the next lobby would wait for it.
server.pushes.listen(null, (push) => {
  if (push.type === "finished" && push.match !== shown) tell("leave", push.match);
});

/** @type {(match: Match, signal: AbortSignal) => void} */
export function leaveWithPage(match, signal) {
  shown = match.code;
  signal.addEventListener("abort", () => {
    shown = "";
    leave(match);
  });
}

/**
 * Does nothing if a page has come back to the match since.
 * @param {Match} match
 */
export function leave({ code, state, seated, watching, you, hosting }) {
  if (code === shown) return;
  const playing = ["countdown", "racing"].includes(state.phase) && you?.status === "racing";
  // When a host leaves, a stand-in takes over at once.
  if (seated ? !playing : watching && hosting && !you) tell("leave", code);
  else if (watching) tell("unwatch", code);
}
