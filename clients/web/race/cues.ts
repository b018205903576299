// What a match sounds like, and how its start calls back a player who is in another tab.

import { every } from "../base/timers";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { t } from "../text/messages";
import { chime, sound } from "../ui/sound";
import { shareOfGoal } from "./goals";
import { hiddenPlayers } from "./hidden-chat";

const TICKS = 3;
// In a close race the lead changes with every card.
const LEAD_SOUNDS_EVERY = 5000;

const finishersOf = ({ players }: MatchState) =>
  players.filter(({ status }) => status === "finished").map(({ player }) => player);

/** Nobody, while the first two are level. */
function leaderOf({ players: [first, second] }: MatchState) {
  return second && shareOfGoal(first) !== shareOfGoal(second) ? first.player : undefined;
}

export function playCues(match: Match, closed: AbortSignal) {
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
      callInTitle(closed, () => match.state.phase === "finished");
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

  match.events.listen(closed, (event) => {
    if (event.type === "chat" && ![server.player, ...hiddenPlayers()].includes(event.player))
      sound("chat");
    followPhase();
    followStandings();
  });

  let ticked = 0;
  every(100, closed, () => {
    if (phase !== "countdown") return;
    const left = Math.ceil(((match.state.starts_at ?? 0) - server.now()) / 1000);
    if (left !== ticked && left > 0 && left <= TICKS) sound("tick");
    ticked = left;
  });
}

/** Flash the tab's title until the player looks, or the race is over. */
export function callInTitle(closed: AbortSignal, isOver = () => false) {
  const done = new AbortController();
  const calls = ["🔔", "🃏"].map((picture) => `${picture} ${t("race.call")} `);
  // The screens go on setting the title meanwhile.
  const plain = () => calls.reduce((title, call) => title.replace(call, ""), document.title);
  function stop() {
    done.abort();
    document.title = plain();
  }
  document.addEventListener("visibilitychange", stop, { signal: done.signal });
  closed.addEventListener("abort", stop, { signal: done.signal });
  let flashes = 0;
  every(500, done.signal, () => {
    if (isOver()) stop();
    else document.title = calls[(flashes++ >> 1) % 2] + plain();
  });
}
