// /s/CODE: leads to the round in hand, or shows the table between rounds and at the end.

import { seriesHeadline, seriesTable } from "../club/series.js";
import { server } from "../net/connection.js";
import { button, linkButton, panel } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { showPage } from "../ui/page.js";
import { go } from "../ui/router.js";
import { linkBox } from "../ui/share.js";

/** @param {Visit} visit */
export async function show({ param, signal }) {
  const series = await server.ask("series", { series: param });
  if (signal.aborted) return;
  const { series: code, phase, finished, played, matches } = series;
  if (phase !== "finished") return go(`m/${series.match}`, { replace: true });
  const joinNext = async () => go(`m/${(await server.ask("next_round", { series: code })).match}`);
  const replays = matches.map((match, i) => linkButton(`Round ${i + 1}`, `m/${match}`));
  showPage(
    `Series ${code}`,
    "medium",
    h(
      "section",
      "panel",
      h("h1", "", ...seriesHeadline(series)),
      seriesTable(series),
      !finished && button(`Join round ${played + 1}`, joinNext, "primary large"),
      linkBox("Series link", `s/${code}`),
    ),
    played > 0 && panel("Replays", h("div", "row", ...replays)),
  );
}
