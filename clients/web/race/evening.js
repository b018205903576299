// A party's running table and its replays.

import { linkButton } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { seriesHeadline, seriesTable, seriesTeams } from "../legacy/series.js";
import { withDownload } from "./download.js";

/** @import { Match } from "../legacy/match.js" */

/** @param {Protocol.PartyState} party */
export function eveningPanel({ party, rounds, table, matches, counted, teams }) {
  const label = rounds ? "The series" : "The evening";
  const heading = rounds && counted < rounds ? seriesHeadline(table, counted, rounds) : [label];
  const title = h("h2", "", ...heading);
  const first = matches.length - counted;
  /** @type {(codes: string[], noun: string) => HTMLElement} */
  const replays = (codes, noun) =>
    h(
      "div",
      "row replays",
      ...codes.map((x, i) => linkButton(`${noun} ${i + 1}`, `m/${x}`, "chip")),
    );
  return h(
    "section",
    "panel evening",
    table.length ? withDownload(title, party) : title,
    seriesTeams(table, teams),
    seriesTable(label, table),
    counted > 0 && h("h3", "muted", "Watch again"),
    counted > 0 && replays(matches.slice(first), rounds ? "Round" : "Race"),
    first > 0 &&
      h(
        "details",
        "",
        h("summary", "muted", count(first, "earlier race")),
        replays(matches.slice(0, first), "Earlier race"),
      ),
  );
}

/**
 * The panel, kept current. It is hidden from guests, and until there is something to show.
 * @type {(match: Match, signal: AbortSignal) => HTMLElement}
 */
export function evening(match, signal) {
  const slot = h("div");
  match.renderChanges(
    signal,
    () => [match.party?.table, match.party?.matches, match.party?.rounds],
    () => {
      const { party } = match;
      fill(slot, party && !!(party.rounds || party.matches.length) && eveningPanel(party));
      slot.hidden = !slot.firstChild;
    },
  );
  return slot;
}
