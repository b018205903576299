// What a match sounds like, and how its start calls back a player who is in another tab.

import { every } from "../base/timers.js";
import { server } from "../net/connection.js";
import { chime, sound } from "../ui/sound.js";
import { hiddenPlayers } from "./hidden-chat.js";

/** @import { Match } from "../legacy/match.js" */

const TICKS = 3;
// In a close race the lead changes with every card.
const LEAD_SOUNDS_EVERY = 5000;
const CALLS = ["🔔 Your race is on! ", "🃏 Your race is on! "];

/** @type {(match: Match, signal: AbortSignal) => void} */
export function playCues(match, signal) {
  let { phase } = match.state;
  let called = false;
  let leader = leaderOf(match.state);
  let leadSounded = -Infinity;
  const finishers = new Set(finishersOf(match.state));

  function followPhase() {
    const now = match.state.phase;
    if (now === "lobby") called = false;
    const starting = now === "countdown" || (now === "racing" && phase !== now);
    if (starting && match.seated && document.hidden && !called) {
      called = true;
      chime(match.code);
      callInTitle(signal, () => match.state.phase === "finished");
    } else if (now === "racing" && phase !== now) sound("go");
    phase = now;
  }

  function followStandings() {
    for (const player of finishersOf(match.state)) {
      if (!finishers.has(player) && player !== server.player) sound("rivalFinished");
      finishers.add(player);
    }
    const before = leader;
    leader = leaderOf(match.state) ?? before;
    const concerns = !match.seated || [before, leader].includes(server.player);
    if (!before || leader === before || !concerns || finishers.size) return;
    if (performance.now() - leadSounded < LEAD_SOUNDS_EVERY) return;
    leadSounded = performance.now();
    sound(before === server.player ? "behind" : "ahead");
  }

  match.listen(signal, (event) => {
    if (event.type === "chat" && ![server.player, ...hiddenPlayers()].includes(event.player))
      sound("chat");
    followPhase();
    followStandings();
  });

  let ticked = 0;
  every(100, signal, () => {
    if (phase !== "countdown") return;
    const left = Math.ceil(((match.state.starts_at ?? 0) - server.now()) / 1000);
    if (left !== ticked && left > 0 && left <= TICKS) sound("tick");
    ticked = left;
  });
}

/** @param {MatchState} state */
const finishersOf = ({ players }) =>
  players.filter(({ status }) => status === "finished").map(({ player }) => player);

/**
 * Nobody, while the first two are level.
 * @param {MatchState} state
 */
function leaderOf({ players }) {
  const [first, second] = [...players].sort((a, b) => b.home - a.home);
  return second && first.home > second.home ? first.player : undefined;
}

/**
 * Flash the tab's title until the player looks, or the race is over.
 * @type {(signal: AbortSignal, isOver?: () => boolean) => void}
 */
export function callInTitle(signal, isOver = () => false) {
  const done = new AbortController();
  // The screens go on setting the title meanwhile.
  const plain = () => CALLS.reduce((title, call) => title.replace(call, ""), document.title);
  function stop() {
    done.abort();
    document.title = plain();
  }
  document.addEventListener("visibilitychange", stop, { signal: done.signal });
  signal.addEventListener("abort", stop, { signal: done.signal });
  let flashes = 0;
  every(500, done.signal, () => {
    if (isOver()) stop();
    else document.title = CALLS[(flashes++ >> 1) % 2] + plain();
  });
}
