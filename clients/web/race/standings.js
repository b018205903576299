// The final table of a race.

import { server } from "../net/connection.js";
import { h } from "../ui/dom.js";
import { againstPar } from "../ui/format.js";
import { nameTag, resultOf } from "../ui/players.js";
import { loadStyle } from "../ui/router.js";

await loadStyle("results");

/** @type {(rows: Standing[], par?: number | null) => HTMLElement} */
export function standingsTable(rows, par) {
  /** @param {Standing} row */
  const line = (row) =>
    h(
      "tr",
      row.player === server.player ? "you" : "",
      h("td", "", row.place),
      h("th", { scope: "row" }, nameTag(row)),
      h("td", "", resultOf(row)),
      h("td", "", row.home),
      h(
        "td",
        "",
        row.moves,
        !!par && row.status === "finished" && h("small", "muted", againstPar(row.moves, par)),
      ),
    );
  const headings = ["Place", "Player", "Time", "Home", "Moves"].map((name) =>
    h("th", { scope: "col" }, name),
  );
  return h(
    "div",
    { class: "scrolling", tabindex: 0, role: "group", "aria-label": "Standings" },
    h(
      "table",
      "standings",
      h("thead", "", h("tr", "", ...headings)),
      h("tbody", "", ...rows.map(line)),
    ),
  );
}
