// The screen after a heat: who went through, and the way on.

import { every } from "../base/timers.js";
import { button, linkButton, notify, panel } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import { showPage } from "../legacy/page.js";
import { nameInText, nameTag } from "../legacy/players.js";
import { renderTournament } from "../legacy/tournaments.js";
import { server } from "../net/connection.js";
import { directions, followTournament } from "../net/tournaments.js";
import { chat } from "../race/chat.js";
import { withDownload } from "../race/download.js";
import { standingsTable } from "../race/standings.js";
import { go } from "../ui/router.js";
import { findHeat, isSealed, who } from "./words.js";

/** @import { Match } from "../legacy/match.js" */
/** @import { Tournament } from "../net/tournaments.js" */

// Seconds to read the results, before someone with no heat to race is taken to watch one.
const READING_TIME = 12;
const SET_ASIDE = "The organiser had a heat raced again.";

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showHeatResults(match, signal) {
  const { state, code } = match;
  const tournament = state.tournament ?? "";
  const [title, news] = [h("h1", "", "The heat is over"), h("p", { role: "status" })];
  const [actions, through] = [h("div", "row"), h("div", { class: "plaque", hidden: true })];
  const rows = state.starts_at === null ? [] : (state.standings ?? []);

  /** @param {Tournament} whole */
  function draw(whole) {
    const found = findHeat(whole, code);
    const advanced = whole.entrants.filter((x) => found?.heat.advanced.includes(x.player)).map(who);
    const caption = h("small", "", h("bdi", "", whole.title), found && ` · ${found.name}`);
    const sealed = isSealed(whole, code);
    fill(title, caption, ...verdict(whole, found, advanced));
    setText(news, [!found && SET_ASIDE, whatNext(whole, sealed)].filter(Boolean).join(" "));
    fill(
      actions,
      linkButton(
        whole.standings.length ? "Final places" : "Bracket",
        `t/${tournament}`,
        whole.match ? "large" : "primary large",
      ),
      !sealed && rows.length > 0 && linkButton("Replay", `m/${code}`, "large"),
      !sealed && rows.length > 0 && linkButton("Review", `m/${code}?review`, "large"),
    );
    const label = found?.final ? "★ Champion ★" : "✓ Through";
    fill(through, h("p", "", label), ...advanced.map(nameTag)).hidden = !advanced.length;
  }
  followTournament(tournament).then((first) => renderTournament(first, signal, draw), notify);

  const loss = match.seat?.loss && h("p", "", match.seat.loss);
  const tied = new Set(rows.map(({ place }) => place)).size < rows.length;
  const tie = tied && h("p", "muted", "A tie goes to the better seed.");
  const onward = match.sawItLive && wayToWatch(tournament, code, signal);
  const heading = withDownload(h("h2", "", "Standings"), code);
  showPage(
    `Results of ${code}`,
    "results tournament",
    h("section", "hero felt", h("div", "stack", title, news, loss, actions, onward), through),
    h(
      "div",
      "columns",
      rows.length > 0 && h("section", "panel", heading, standingsTable(rows, state.par), tie),
      panel("Chat", chat(match, signal)),
    ),
  );
}

/** @type {(whole: Tournament, found: ReturnType<typeof findHeat>, advanced: Who[]) => Child[]} */
function verdict(whole, found, advanced) {
  if (!found) return ["This heat was set aside"];
  if (whole.cancelled && !found.heat.over) return ["This heat was called off"];
  const { heat, final } = found;
  const through = heat.advanced.includes(server.player);
  if (final && advanced.length)
    return through ? ["You are the champion!"] : [nameInText(advanced[0]), " is the champion"];
  if (!heat.over || !heat.players.includes(server.player)) return ["The heat is over"];
  return [through ? "You are through!" : "You are out"];
}

/** @type {(whole: Tournament, sealed: boolean) => string} */
function whatNext({ phase, cancelled, paused, match }, sealed) {
  if (cancelled) return "The organiser called the tournament off.";
  if (phase === "finished") return "The tournament is over.";
  if (sealed) return "Other heats are still racing this deal. Its replay opens when they end.";
  if (match) return "Your next heat is open.";
  return paused ? "The next round waits for the organiser." : "The tournament goes on.";
}

/** @type {(tournament: string, code: string, signal: AbortSignal) => HTMLElement} */
function wayToWatch(tournament, code, signal) {
  const staying = new AbortController();
  const text = h("p", { class: "grow", role: "timer" });
  const other = () => [directions.value[tournament]?.watch].find((watch) => watch !== code);
  const watch = () => other() && go(`m/${other()}?watch`, { replace: true });
  function stay() {
    staying.abort();
    element.remove();
  }
  const element = h("div", "offer", text, button("Watch now", watch), button("Stay", stay));
  signal.addEventListener("abort", stay);
  let left = READING_TIME;
  every(1000, staying.signal, () => {
    element.hidden = !other();
    const typing = document.activeElement?.matches("input:not(:placeholder-shown)");
    if (element.hidden || typing) left = READING_TIME;
    else if (--left <= 0) watch();
    setText(text, `On to a live heat in ${left} s`);
  });
  return element;
}
