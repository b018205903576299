// What a lobby is waiting for, in a sentence.

import { count } from "../legacy/format.js";
import { server } from "../net/connection.js";
import { nameOf } from "./roles.js";

/** @import { Match } from "../legacy/match.js" */

const NAMES_SHOWN = 3;
const LIST = new Intl.ListFormat("en-GB");

/** @param {Match} match */
export function lobbyStatus(match) {
  const { total, auto_start_at: startsAt, waiting_for: awaited = [] } = match.state;
  if (!match.seated) return "You are watching.";
  const others = awaited.filter((player) => player !== server.player);
  if (total < 2 && !others.length) return "Send the link, or add a bot.";
  if (!match.you?.ready)
    return startsAt ? "The others are ready." : "It starts once all are ready.";
  if (!others.length) return "Waiting for those who are away.";
  const names = others.flatMap((player) => nameOf(match, player) ?? []).slice(0, NAMES_SHOWN);
  const rest = others.length - names.length;
  // The marks keep a right-to-left name from turning the sentence round.
  const isolated = names.map((name) => `\u2068${name}\u2069`);
  return `Waiting for ${LIST.format(rest ? [...isolated, count(rest, "other")] : isolated)}.`;
}

/**
 * The time until a lobby stops waiting, if it will.
 * @param {MatchState} state
 */
export const startsIn = ({ auto_start_at: at }) =>
  at ? `Starts anyway in ${Math.max(1, Math.ceil((at - server.now()) / 1000))} s` : "";
