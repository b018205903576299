// The screen after a race: the podium, standings, chat and rematch.

import { server } from "../net/connection.js";
import { button, linkButton, notify, panel } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { count, ordinal } from "../ui/format.js";
import { showMessage, showPage } from "../ui/page.js";
import { hue, nameTag, resultOf } from "../ui/players.js";
import { go } from "../ui/router.js";
import { chat } from "./chat.js";
import { seriesSlot } from "./series-slot.js";
import { standingsTable } from "./standings.js";

/** @import { Match } from "../net/match.js" */

/** @type {Partial<Record<Protocol.Pushes["finished"]["reason"], string>>} */
const ENDINGS = {
  time_limit: "Time ran out.",
  grace: "The time after the winner ran out.",
  host: "The host ended the race.",
};

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showResults(match, signal) {
  const { state, code } = match;
  const rows = state.standings ?? [];
  if (state.starts_at === null || !rows.length) {
    return showMessage(
      "This race never started",
      state.reason === "host" ? "the host ended it" : "its lobby has closed",
    );
  }
  const rematch = rematchButton(match, signal);
  const [title, own] = headline(rows, state.origin.kind === "series");
  const series = seriesSlot(match, ({ finished }, outcome) => {
    rematch.call(finished ? "New series" : "Next round");
    if (finished) fill(title, ...outcome);
  });
  const challenge = state.origin.kind === "ghost" && state.origin.ref;
  const actions = h(
    "div",
    "row",
    rematch.element,
    linkButton("Replay", `m/${code}`, "large"),
    linkButton("Review", `m/${code}?review`, "large"),
    rows.some(({ moves }) => moves > 0) && linkButton("Race this", `c/${code}`, "large"),
    challenge && linkButton("Ranking", `c/${challenge}`, "large"),
  );
  const loss = h("p", { role: "status", hidden: true });
  // Moves that waited offline may be refused only after this page is up.
  match.render(signal, () => {
    loss.hidden = !match.seat?.loss;
    setText(loss, match.seat?.loss ?? "");
  });
  showPage(
    `Results of ${code}`,
    "results",
    h(
      "section",
      "hero felt",
      h("div", "stack", title, own, loss, actions),
      rows.some(({ won }) => won) && podium(rows),
    ),
    h(
      "div",
      "columns",
      standingsPanel(match, signal),
      h("div", "stack", series, panel("Chat", chat(match, signal))),
    ),
  );
}

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
function standingsPanel(match, signal) {
  const { state } = match;
  const [table, facts] = [h("div"), h("p", "muted")];
  /** @type {Map<string, Protocol.RatingChange>} */
  const verdicts = new Map();
  function draw() {
    const { standings = [], par, reason, seed } = state;
    const hasty = [...verdicts.values()].some((verdict) => verdict.too_fast);
    fill(table, standingsTable(standings, par, verdicts));
    fill(
      facts,
      `${ENDINGS[reason ?? "done"] ?? ""} `,
      hasty && "A pace too fast for a person stays off the boards. ",
      !!par && `Par, the solver's line, is ${count(par, "move")}. `,
      seed && h("span", "", "Seed: ", h("bdi", "code", seed)),
    );
  }
  draw();
  let { par } = state;
  match.listen(signal, () => {
    if (par !== state.par) draw();
    par = state.par;
  });
  match.ask("result").then(({ players }) => {
    for (const one of players)
      if (one.too_fast || one.rating !== null) verdicts.set(one.player, one);
    if (verdicts.size) draw();
  }, notify);
  return panel(state.origin.kind === "series" ? "This round" : "Standings", table, facts);
}

/** @type {(rows: Protocol.Player[], round: boolean) => [HTMLElement, Child]} */
function headline(rows, round) {
  const you = rows.find(({ player }) => player === server.player);
  const winners = rows.filter(({ won }) => won);
  const shared = rows.some((row) => row !== you && row.place === you?.place);
  const own =
    you &&
    `You ${shared ? "shared" : "came"} ${ordinal(you.place)} of ${rows.length}${round ? " in this round" : ""}, with ${count(you.home, "card")} home.`;
  const title = winners.length || rows.length > 1 ? verdict(winners) : ["Race over"];
  return [h("h1", "", ...title), own && h("p", "", own)];
}

/** @type {(winners: Protocol.Player[]) => Child[]} */
function verdict(winners) {
  const yours = winners.some(({ player }) => player === server.player);
  if (!winners.length) return ["No winner"];
  if (winners.length === 1) return yours ? ["You won!"] : [h("bdi", "", winners[0].name), " wins"];
  return [yours ? "You share the win!" : `${winners.length} players share the win`];
}

/** @param {Protocol.Player[]} rows */
const podium = (rows) =>
  h(
    "ol",
    { class: "podium", "aria-hidden": "true" },
    ...rows
      .slice(0, 3)
      .map((row) =>
        h(
          "li",
          hue(row.player),
          nameTag(row),
          h(
            "div",
            "",
            h("b", "", row.place),
            row.status === "finished" ? resultOf(row) : `${row.home} home`,
          ),
        ),
      ),
  );

/**
 * `call` gives the button another name.
 * @type {(match: Match, signal: AbortSignal) => {element: HTMLElement, call: (name: string) => void}}
 */
function rematchButton(match, signal) {
  const { state } = match;
  async function rematch() {
    const next = state.rematch ?? (await match.ask("rematch")).match;
    go(`m/${next}${match.seated ? "" : "?watch"}`, { state: { expected: state.total } });
  }
  const element = button("Rematch", rematch, "primary large");
  let name = "";
  function draw() {
    const invitation = match.seated ? "Join the rematch" : "Watch the rematch";
    const outsider = !match.seated && !match.hosting && !state.rematch;
    element.hidden = outsider || state.origin.kind === "daily";
    setText(element, name || (state.rematch ? invitation : "Rematch"));
  }
  match.render(signal, draw);
  return {
    element,
    call(chosen) {
      name = chosen;
      draw();
    },
  };
}
