// A party as this page knows it, kept current through pushes and reconnects.

import { server } from "./connection.js";

/** @typedef {Protocol.PartyState} PartyState */

// The next page mostly follows the same party, and the others should not see the player go between.
const STAY = 1000;

/** How many pages follow each party, or did a moment ago. @type {Map<string, number>} */
const followers = new Map();

/**
 * Be at a party until `signal` aborts. `changed` gets each state, and null once the player is removed.
 * @type {(party: string, signal: AbortSignal, changed: (state: PartyState | null) => void) => void}
 */
export function followParty(party, signal, changed) {
  if (signal.aborted) return;
  /** @param {number} change */
  const count = (change) => followers.set(party, (followers.get(party) ?? 0) + change).get(party);
  // A match can be played without its party's state, and the next reconnect asks again.
  const read = () =>
    server.ask("party", { party, follow: true }).then(
      (state) => (signal.aborted ? stopUnlessFollowed() : changed(state)),
      () => {},
    );
  function stopUnlessFollowed() {
    if (!followers.get(party)) server.send("party", { party, follow: false }).catch(() => {});
  }
  count(1);
  read();
  server.status.listen(signal, (status) => status === "online" && read());
  server.pushes.listen(signal, (push) => {
    if (push.type === "party_changed" && push.party === party) changed(push.state);
  });
  signal.addEventListener("abort", () => setTimeout(() => count(-1) || stopUnlessFollowed(), STAY));
}

/**
 * Whether a series has had its last round.
 * @param {PartyState} party
 */
export const seriesIsOver = ({ rounds, counted, over }) => over && counted >= (rounds ?? Infinity);

/**
 * The code of the party's unfinished match, which is opened if there is none.
 * @param {PartyState} party
 */
export async function nextMatch(party) {
  const asked =
    party.match && seriesIsOver(party)
      ? server.ask("rematch", { match: party.match })
      : server.ask("next_round", { series: party.party });
  return (await asked).match;
}
