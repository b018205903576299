// /m/CODE: joins, watches or replays, and changes the screen as the match goes on.

import { server } from "../net/connection.js";
import { Match } from "../net/match.js";
import { showDoor } from "../race/door.js";
import { showRacing } from "../race/racing.js";
import { button } from "../ui/controls.js";
import { h, pause } from "../ui/dom.js";
import { hasChosenName } from "../ui/name.js";
import { showFailure, showMessage } from "../ui/page.js";

// Time for the last cards to fly home before the results take their place.
const LAST_CARDS_FLY = 900;

/** @typedef {(match: Match, signal: AbortSignal) => void} Screen */

/** @type {Record<string, () => Screen | Promise<Screen>>} */
const SCREENS = {
  lobby: async () => (await import("../race/lobby.js")).showLobby,
  racing: () => showRacing,
  watching: async () => (await import("../viewer/watching.js")).showWatching,
  results: async () => (await import("../race/results.js")).showResults,
  replaced: () => (match) =>
    showMessage(
      "Playing elsewhere",
      "your seat is open in another tab or on another device",
      button("Play here", () => match.join(), "primary"),
    ),
  lost: () => (match) => showMessage("You are out of this race", match.lost),
};

/** @param {Visit} visit */
export async function show(visit) {
  const { param, query, signal } = visit;
  const state = /** @type {MatchState} */ (await server.ask("look", { match: param }));
  if (signal.aborted) return;
  const finished = state.phase === "finished";
  if (finished && !query.has("results") && state.starts_at !== null) {
    return (await import("../replay/open.js")).replayMatch(state, visit);
  }
  const match = new Match(state, signal);
  follow(match, signal);
  if (state.seated) await match.join();
  else if (finished || query.has("watch")) await match.watch();
  else if (state.phase === "lobby" && !state.locked && hasChosenName()) await match.join();
  else showDoor(match);
}

/** @param {Match} match */
function screenName({ lost, replaced, seated, watching, state: { phase } }) {
  if (lost) return "lost";
  if (!seated && !watching) return "";
  if (phase === "finished") return "results";
  if (replaced) return "replaced";
  if (phase === "lobby") return "lobby";
  return watching ? "watching" : "racing";
}

/** @type {(match: Match, signal: AbortSignal) => void} */
function follow(match, signal) {
  const offline = h("p", { class: "notice offline", role: "status" }, "Reconnecting…");
  let shown = "";
  let screen = new AbortController();
  signal.addEventListener("abort", () => {
    screen.abort();
    offline.remove();
  });

  /** @param {string} name */
  async function change(name) {
    const linger = name === "results" && (shown === "racing" || shown === "watching");
    shown = name;
    const [draw] = await Promise.all([SCREENS[name](), linger && pause(LAST_CARDS_FLY)]);
    if (shown !== name || signal.aborted) return;
    screen.abort();
    screen = new AbortController();
    draw(match, screen.signal);
  }

  match.listen(signal, ({ type }) => {
    if (type === "offline" && !offline.isConnected) document.body.append(offline);
    if (type === "online") offline.remove();
    const name = screenName(match);
    if (!name) return;
    // The address says what a reload should come back to.
    const query = name === "results" ? "?results" : match.seated ? "" : "?watch";
    if (name !== shown || query !== location.search) {
      history.replaceState(history.state, "", `m/${match.code}${query}`);
    }
    if (name !== shown) change(name).catch(showFailure);
  });
}
