// A tournament's times, rounds and rules, written for people.

import { clock, count } from "../legacy/format.js";
import { server } from "../net/connection.js";

/** @import { Tournament } from "../net/tournaments.js" */

const [HOUR, DAY] = [3_600_000, 86_400_000];

/**
 * In the viewer's own zone, which it names.
 * @param {number} at
 */
export const localTime = (at) =>
  new Date(at).toLocaleString("en-GB", {
    weekday: "long",
    day: "numeric",
    month: "long",
    hour: "2-digit",
    minute: "2-digit",
    timeZoneName: "short",
  });

/** @param {number} at */
export function timeUntil(at) {
  const left = at - server.now();
  if (left >= 2 * DAY) return count(Math.round(left / DAY), "day");
  return left >= 2 * HOUR ? count(Math.round(left / HOUR), "hour") : clock(left + 999);
}

/** @type {(state: Tournament, index: number) => string} */
export function roundName({ rounds_planned: planned, heat_size: size, cancelled }, index) {
  const names = size === 2 ? ["Final", "Semi-finals", "Quarter-finals"] : ["Final"];
  return (!cancelled && names[planned - 1 - index]) || `Round ${index + 1}`;
}

/** @type {(state: Tournament, round: number) => boolean} */
export const isFinal = (state, round) => !state.cancelled && round === state.rounds_planned - 1;

/**
 * All heats of a round play one deal, which stays closed until the last of them has ended.
 * @type {(state: Tournament, match: string) => boolean}
 */
export function isSealed({ rounds, phase }, match) {
  const heats = rounds.find((all) => all.some((heat) => heat.match === match)) ?? [];
  return phase === "running" && heats.some(({ over, bye }) => !over && !bye);
}

/**
 * Whether the organiser's pause has begun: it lets the heats in hand end first.
 * @param {Tournament} state
 */
export const isOnHold = ({ paused, rounds }) =>
  paused && (rounds.at(-1) ?? []).every(({ over }) => over);

/** @param {number} advance */
export const whoAdvances = (advance) =>
  advance === 1 ? "the winner goes through" : `the best ${advance} go through`;

/** @param {Tournament} state */
export const format = ({ heat_size: size, advance }) =>
  size === 2 ? "A knockout, one against one" : `Heats of ${size}: ${whoAdvances(advance)}`;

/** @param {{player: string, name: string, level: number | null}} entrant */
export const who = ({ player, name, level }) =>
  /** @type {Who} */ ({ player, name, kind: level ? "bot" : "person" });

/** @param {Tournament} state */
export const ownEntry = ({ entrants }) => entrants.find(({ player }) => player === server.player);

/**
 * Where a match stands in the bracket. Nothing for one that was set aside to be raced again.
 * @type {(state: Tournament, match: string) => {heat: Protocol.Heat, name: string, final: boolean} | undefined}
 */
export function findHeat(state, match) {
  for (const [round, all] of state.rounds.entries()) {
    const heats = all.filter(({ bye }) => !bye);
    const at = heats.findIndex((heat) => heat.match === match);
    const name = roundName(state, round) + (heats.length > 1 ? ` · Heat ${at + 1}` : "");
    if (at >= 0) return { heat: heats[at], name, final: isFinal(state, round) };
  }
}
