import { server } from "../net/connection.js";
import { button, linkButton, panel } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { count, ordinal } from "../ui/format.js";
import { showMessage, showPage } from "../ui/page.js";
import { hue, nameTag, resultOf } from "../ui/players.js";
import { go } from "../ui/router.js";
import { chat } from "./chat.js";
import { standingsTable } from "./standings.js";

/** @import { Match } from "../net/match.js" */

/** @type {Record<string, string>} */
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
    return showMessage("This race never started", "its lobby has closed");
  }
  const table = h("div");
  const facts = h("p", "muted");
  /** @type {number | null | undefined} */
  let par = -1;
  match.render(signal, () => {
    if (par === state.par) return;
    par = state.par;
    fill(table, standingsTable(rows, par));
    fill(
      facts,
      `${ENDINGS[state.reason ?? ""] ?? ""} `,
      !!par && `Par, the solver's line, is ${count(par, "move")}. `,
      state.seed && h("span", "", "Seed: ", h("bdi", "code", state.seed)),
    );
  });
  const actions = h(
    "div",
    "row",
    rematchButton(match, signal),
    linkButton("Replay", `m/${code}`, "large"),
    linkButton("Review", `m/${code}?review`, "large"),
    linkButton("Race this", `c/${code}`, "large"),
  );
  showPage(
    `Results of ${code}`,
    "results",
    h("section", "hero felt", h("div", "stack", ...headline(rows), actions), podium(rows)),
    h("div", "columns", panel("Standings", table, facts), panel("Chat", chat(match, signal))),
  );
}

/** @param {Row[]} rows */
function headline(rows) {
  const you = rows.find(({ player }) => player === server.player);
  const [winner] = rows;
  const beaten = winner.status === "finished" || rows.length > 1;
  const title = winner === you ? ["You won!"] : [h("bdi", "", winner.name), " wins"];
  const own =
    you &&
    `You came ${ordinal(you.place)} of ${rows.length}, with ${count(you.home, "card")} home.`;
  return [h("h1", "", ...(beaten ? title : ["Race over"])), own && h("p", "", own)];
}

/** @param {Row[]} rows */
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

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
function rematchButton(match, signal) {
  const { state } = match;
  async function rematch() {
    const next = state.rematch ?? (await match.ask("rematch")).match;
    go(`m/${next}${match.seated ? "" : "?watch"}`, { state: { expected: state.total } });
  }
  const element = button("Rematch", rematch, "primary large");
  match.render(signal, () => {
    element.hidden = !match.seated && !match.hosting && !state.rematch;
    if (state.rematch) setText(element, match.seated ? "Join the rematch" : "Watch the rematch");
  });
  return element;
}
