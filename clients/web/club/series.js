// The running table of a series.

import { server } from "../net/connection.js";
import { fill, h, setText } from "../ui/dom.js";
import { count, explain, ordinal } from "../ui/format.js";
import { PLACE_AND_PLAYER, scoreTable } from "../ui/scores.js";

/** @import { Column } from "../ui/scores.js" */

const ROUNDS_SHOWN = 8;

/** @param {Reply<"series">} series */
export function seriesTable({ table, matches }) {
  if (!table.length) {
    return h("p", "muted", "Each round gives a point for playing and one for each player beaten.");
  }
  /** @type {Column<Protocol.SeriesRow>[]} */
  const rounds = matches.map((_, i) => [
    `R${i + 1}`,
    (row) => (row.places[i] ? ordinal(row.places[i]) : "–"),
    i < matches.length - 2 ? "round optional" : "round",
  ]);
  return scoreTable("The series", table, [
    ...PLACE_AND_PLAYER,
    ...rounds.slice(-ROUNDS_SHOWN),
    ["Points", (row) => h("b", "", row.points)],
  ]);
}

/**
 * Who has won it, or how far it has come.
 * @param {Reply<"series">} series
 * @returns {Child[]}
 */
export function seriesHeadline({ finished, winners, table, played, rounds }) {
  if (!finished) {
    return [
      played ? `After round ${played} of ${rounds}` : `A series of ${count(rounds, "round")}`,
    ];
  }
  if (!winners.length) return ["Nobody won the series"];
  if (winners.length > 1) return [`${winners.length} players share the series`];
  return winners[0] === server.player
    ? ["You won the series!"]
    : [h("bdi", "", table[0].name), " wins the series"];
}

/**
 * A panel for a round's lobby or results.
 * @type {(code: string, loaded: (series: Reply<"series">, headline: Child[]) => void) => HTMLElement}
 */
export function seriesPanel(code, loaded) {
  const [title, body] = [h("h2", "", "The series"), h("div", "", h("p", "muted", "Counting…"))];
  server.ask("series", { series: code }).then(
    (series) => {
      if (!series.finished) fill(title, ...seriesHeadline(series));
      fill(body, seriesTable(series));
      loaded(series, seriesHeadline(series));
    },
    (error) => setText(body, `${explain(error)}.`),
  );
  return h("section", "panel", title, body);
}
