// The main part of the big screen: the boards in a race, then its winner, then the table or bracket.

import { fill, h } from "../legacy/dom.js";
import { nameInText, resultOf } from "../legacy/players.js";
import { teamsOf, teamVerdict } from "../legacy/teams.js";
import { directedBoards } from "./boards.js";
import { bracketScene } from "./bracket-scene.js";
import { tableCard } from "./captions.js";
import { cardPanel } from "./panel.js";
import "../css/viewer.css";

/** @import { Programme } from "./programme.js" */
/** @typedef {{element: HTMLElement, update?: (now: number) => void}} Scene */

const TABLE_LINES = 12;
const WINNERS_NAMED = 3;

/** @param {Programme} programme */
export function bigScreen(programme) {
  const element = h("div", "scene");
  /** @type {{key: unknown, scene: Scene, closed: AbortController} | undefined} */
  let shown;

  /**
   * What belongs on the screen, as a value that changes with it, and how to make it.
   * @type {(now: number) => [unknown, (signal: AbortSignal) => Scene]}
   */
  function choose(now) {
    const { onAir, running, results, listing } = programme;
    if (onAir && running) return [onAir, (signal) => directedBoards(onAir.live, signal, now)];
    if (results) return [results, () => winners(results)];
    if (listing.tournament?.phase === "running" && listing.tournament.rounds.length)
      return ["bracket", () => bracketScene(programme, now)];
    if (tableCard(listing, now)) return ["table", () => table(programme)];
    const state = onAir?.match.state;
    if (state?.phase === "finished") return [state, () => winners(state)];
    return ["waiting", () => headline("Same cards. First home wins.", "The race starts soon")];
  }

  /** @param {number} now */
  function update(now) {
    const [key, make] = choose(now);
    if (!shown || shown.key !== key) {
      shown?.closed.abort();
      const closed = new AbortController();
      shown = { key, closed, scene: make(closed.signal) };
      fill(element, shown.scene.element);
    }
    shown.scene.update?.(now);
  }
  return { element, update };
}

/** @type {(text: Child | Child[], detail?: Child) => Scene} */
const headline = (text, detail) => ({
  element: h("div", "headline", h("h2", "", ...[text].flat()), h("p", "", detail)),
});

/** @param {MatchState} state */
function winners(state) {
  if (state.starts_at === null) return headline("This race never started");
  const sides = teamsOf(state);
  if (sides.length)
    return headline(
      teamVerdict(
        sides.filter((x) => x.won).map((x) => x.team),
        "",
      ),
    );
  const won = (state.standings ?? []).filter((row) => row.won);
  const names = won.map(nameInText);
  if (!names.length) return headline("No winner this time");
  if (names.length > WINNERS_NAMED) return headline(`${names.length} share the win`);
  const listed = names.flatMap((name, i) => (i ? [" and ", name] : [name]));
  const mark = won[0].status === "finished" ? resultOf(won[0]) : `${won[0].home} cards home`;
  return headline([...listed, names.length > 1 ? " share the win" : " wins"], mark);
}

/** @type {(programme: Programme) => Scene} */
function table(programme) {
  const { element, update } = cardPanel(TABLE_LINES);
  /** @param {number} now */
  function draw(now) {
    const { listing, onAir } = programme;
    // The panel beside it has the title, whenever it has a match.
    update(tableCard(listing, now), onAir ? "" : (listing.title ?? ""), now);
  }
  return { element, update: draw };
}
