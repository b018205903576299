// /m/CODE: joins, watches or replays, and changes the screen as the match goes on.

import { recall, remember } from "../base/storage.js";
import { pause } from "../base/timers.js";
import { button } from "../legacy/controls.js";
import { Match } from "../legacy/match.js";
import { pageSignal, showFailure } from "../legacy/mount.js";
import { showMessage } from "../legacy/page.js";
import { server } from "../net/connection.js";
import { Refusal } from "../net/refusal.js";
import { playCues } from "../race/cues.js";
import { showDoor } from "../race/door.js";
import { announceNewLink, warnOfOutage } from "../race/outage.js";
import { showRacing } from "../race/racing.jsx";
import { announceHosts } from "../race/roles.js";
import { hasChosenName } from "../ui/own-name.js";
import { go } from "../ui/router.js";

// Time for the last cards to fly home before the results take their place.
const LAST_CARDS_FLY = 900;
// Cards home, for the leader.
const PREPARE_RESULTS_AT = 12;

/** @typedef {(match: Match, signal: AbortSignal) => void} Screen */

const heats = () => import("../tournament/heat.js");

/** @type {Record<string, () => Screen | Promise<Screen>>} */
const SCREENS = {
  lobby: async () => (await import("../race/lobby.js")).showLobby,
  searching: async () => (await import("../race/quick.js")).showSearch,
  racing: () => showRacing,
  watching: async () => (await import("../viewer/watching.js")).showWatching,
  results: async () => (await import("../race/results.js")).showResults,
  heat: async () => (await heats()).showHeatLobby,
  heatResults: async () => (await import("../tournament/heat-results.js")).showHeatResults,
  daily: () => (match) => toDailyBoard(match.state, match.you),
  replaced: () => (match) =>
    showMessage(
      "Playing elsewhere",
      "your seat is open in another tab or on another device",
      button("Play here", () => match.join(), "primary"),
    ),
  lost: () => (match) =>
    showMessage(
      "You are out of this race",
      match.lost,
      button("Try again", () => location.reload()),
    ),
};

/**
 * Fetch a screen's files before it is needed.
 * @param {string} name
 */
const prepare = (name) => Promise.resolve(SCREENS[name]()).catch(() => {});

/** @param {Visit} visit */
export async function show(visit) {
  const { param, query, signal } = visit;
  const state = await server.ask("look", { match: param });
  if (signal.aborted) return;
  const finished = state.phase === "finished";
  if (isClosedDaily(state)) return toDailyBoard(state);
  // A racer who was away at the finish has not seen the results yet.
  const returning = state.seated && !query.size && recall("race", "") === state.match;
  // A spectator who reloads may not have reached the finish yet.
  const behind = query.has("watch") && !state.seated && state.settings.spectator_delay > 0;
  // A heat has no seed, and so no replay, while others are racing its deal.
  const replayable = finished && state.starts_at !== null && state.seed !== null;
  if (replayable && !query.has("results") && !returning && !behind) return replay(state, visit);
  const match = new Match(state, signal);
  follow(match, signal);
  warnOfOutage(match, signal);
  announceNewLink(match, signal);
  playCues(match, signal);
  announceHosts(match, signal);
  if (state.tournament) heats().then(({ attendHeat }) => attendHeat(match, signal), showFailure);
  if (state.seated) await match.join();
  else if (finished && !behind) await match.watch({ offset: 0, skip_delay: true });
  else if (query.has("watch")) await match.watch();
  else if (state.tournament) await (await heats()).enterHeat(match);
  else if (state.phase !== "racing" && match.mayJoin && hasChosenName()) {
    await match.join().catch((error) => {
      if (!(state.locked && error instanceof Refusal)) throw error;
    });
  }
  if (match.entered || signal.aborted) return;
  showDoor(match, signal);
  prepare("lobby");
}

/** @type {(state: MatchState, visit: Visit) => Promise<void>} */
async function replay(state, visit) {
  const [{ replayMatch }, { wayToPresent }] = await Promise.all([
    import("../replay/open.js"),
    import("../race/next-race.js"),
  ]);
  await replayMatch(state, visit);
  const wayOn = state.tournament ? (await heats()).wayToBracket : wayToPresent;
  if (!visit.signal.aborted) document.querySelector(".side")?.prepend(wayOn(state, visit.signal));
}

/**
 * An attempt at a deal that others can still play has no replay yet.
 * @param {MatchState} state
 */
const isClosedDaily = ({ phase, origin, seed }) =>
  phase === "finished" && origin.kind === "daily" && !seed;

/** @type {(state: MatchState, attempt?: Protocol.Player) => Promise<void>} */
async function toDailyBoard({ match, origin }, attempt) {
  const signal = pageSignal();
  // The reply means that the board has counted this attempt.
  await server.ask("result", { match }).catch(() => {});
  if (!signal.aborted) go(`daily?day=${origin.ref}`, { replace: true, state: { attempt } });
}

/** @param {Match} match */
function screenName({ lost, replaced, seated, watching, state }) {
  const { phase, origin } = state;
  if (lost) return "lost";
  if (!seated && !watching) return "";
  if (phase === "finished" && state.tournament) return "heatResults";
  if (phase === "finished") return isClosedDaily(state) ? "daily" : "results";
  if (replaced) return "replaced";
  if (phase === "lobby" && state.tournament) return "heat";
  if (phase === "lobby") return origin.kind === "quick" && seated ? "searching" : "lobby";
  return watching ? "watching" : "racing";
}

/** @type {(match: Match, signal: AbortSignal) => void} */
function follow(match, signal) {
  let shown = "";
  let screen = new AbortController();
  signal.addEventListener("abort", () => screen.abort());

  /** @param {string} name */
  async function change(name) {
    const linger = match.state.phase === "finished" && ["racing", "watching"].includes(shown);
    shown = name;
    const [draw] = await Promise.all([SCREENS[name](), linger && pause(LAST_CARDS_FLY)]);
    if (shown !== name || signal.aborted) return;
    screen.abort();
    screen = new AbortController();
    draw(match, screen.signal);
  }

  match.listen(signal, ({ type }) => {
    if (type === "progress" && match.state.players[0]?.home > PREPARE_RESULTS_AT)
      prepare("results");
    const name = screenName(match);
    if (!name) return;
    const over = name === "results" || name === "heatResults";
    if (over && recall("race", "") === match.code) remember("race", "");
    // The address says what a reload should come back to.
    const query = over ? "?results" : match.seated ? "" : "?watch";
    if (name !== shown || query !== location.search) {
      history.replaceState(history.state, "", `m/${match.code}${query}`);
    }
    // A screen that fails to load after its time has passed must not take the board away.
    if (name !== shown)
      change(name).catch((error) => shown === name && !signal.aborted && showFailure(error));
  });
}
