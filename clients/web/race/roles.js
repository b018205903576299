// Who runs a party: naming the owner, the co-hosts and a stand-in, and telling of a change.

import { notify } from "../legacy/controls.js";
import { server } from "../net/connection.js";

/** @import { Match } from "../legacy/match.js" */

/** @type {(match: Match, player: string) => "owner" | "co-host" | "stand-in" | "host" | ""} */
export function roleOf(match, player) {
  const { owner, cohosts, host } = match.state;
  if (player === owner) return "owner";
  if (cohosts.includes(player)) return "co-host";
  if (!owner) return player === host ? "host" : "";
  return player === match.standIn ? "stand-in" : "";
}

/**
 * The name of a player, or of someone else at the party.
 * @type {(match: Match, player: string) => string | undefined}
 */
export const nameOf = ({ state, party }, player) =>
  [...state.players, ...(party?.members ?? [])].find((row) => row.player === player)?.name;

/**
 * A sentence on who stands in, or none.
 * @param {Match} match
 */
export function aboutStandIn(match) {
  const { standIn, state } = match;
  if (!standIn) return "";
  const who = standIn === server.player ? "You are" : `${nameOf(match, standIn) ?? "A player"} is`;
  return `${who} standing in as host while ${nameOf(match, state.owner) ?? "the owner"} is away.`;
}

/** @type {(match: Match, signal: AbortSignal) => void} */
export function announceHosts(match, signal) {
  const roles = () => ({ standIn: match.standIn, own: roleOf(match, server.player) });
  let before = roles();
  match.listen(signal, () => {
    const now = roles();
    if (now.standIn && now.standIn !== before.standIn) notify(aboutStandIn(match));
    else if (now.own === "owner" && before.own !== now.own) notify("The party is yours now.");
    else if (now.own === "co-host" && before.own !== now.own) notify("You are a co-host now.");
    before = now;
  });
}
