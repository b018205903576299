// /s/CODE: leads to the series' party, or shows its table once the party has moved on.

import { seriesHeadline, seriesTable, seriesTeams } from "../club/series.js";
import { linkButton, panel } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { showPage } from "../legacy/page.js";
import { server } from "../net/connection.js";
import { withDownload } from "../race/download.js";
import { go } from "../ui/router.js";

/** @param {Visit} visit */
export async function show({ param, signal }) {
  const series = await server.ask("series", { series: param }).catch(() => null);
  const party = series?.finished && (await server.ask("party", { party: param }));
  if (signal.aborted) return;
  // That page also says why a series can't be opened.
  if (!party || party.series === series.series) return go(`party/${param}`, { replace: true });
  const replays = series.matches.map((match, i) => linkButton(`Round ${i + 1}`, `m/${match}`));
  const title = h(
    "h1",
    "",
    ...seriesHeadline(series.table, series.played, series.rounds, series.teams),
  );
  showPage(
    `Series ${series.series}`,
    "medium",
    h(
      "section",
      "panel",
      withDownload(title, series.series, true),
      seriesTeams(series.table, series.teams),
      seriesTable("The series", series.table),
      linkButton("Go to the party", `party/${party.party}`, "primary large"),
    ),
    panel("Replays", h("div", "row", ...replays)),
  );
}
