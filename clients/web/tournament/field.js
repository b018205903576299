// Everyone in a tournament: the entrants, and afterwards their final places.

import { button } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { nameTag } from "../legacy/players.js";
import { PLACE_AND_PLAYER, scoreTable } from "../legacy/scores.js";
import { server } from "../net/connection.js";
import { withDownload } from "../race/download.js";
import { removeButton } from "./organiser.js";
import { roundName, who } from "./words.js";

/** @import { Tournament } from "../net/tournaments.js" */

const [AT_FIRST, MORE] = [32, 250];

/** `draw` takes each state, and the text that a name must hold to show. */
export function fieldPanel() {
  const element = h("section", "panel field-list");
  let limit = AT_FIRST;

  /** @type {(state: Tournament, sought: string) => void} */
  function draw(state, sought) {
    const entrants = new Map(state.entrants.map((entrant) => [entrant.player, entrant]));
    const placed = state.standings.length > 0;
    const all = placed ? state.standings : state.entrants;
    const found = all.filter(({ name }) => name.toLowerCase().includes(sought));
    const shown = new Set(
      found.map(({ player }) => player).filter((x, i) => i < limit || x === server.player),
    );
    function more() {
      limit += MORE;
      draw(state, sought);
    }
    const places = state.standings
      .filter(({ player }) => shown.has(player))
      .map((row) => ({ ...row, ...who(entrants.get(row.player) ?? { ...row, level: null }) }));
    const lines = state.entrants.filter(({ player }) => shown.has(player));
    const heading = h("h2", "", placed ? "Final places" : `Entrants: ${all.length}`);
    fill(
      element,
      placed ? withDownload(heading, state.tournament) : heading,
      placed
        ? scoreTable("Final places", places, [
            ...PLACE_AND_PLAYER,
            ["Reached", ({ round }) => (round ? roundName(state, round - 1) : "–")],
          ])
        : h("ul", "entrants", ...lines.map((entrant) => line(state, entrant))),
      !found.length && h("p", "muted", sought ? "Nobody has that name." : "Nobody has entered."),
      found.length > shown.size &&
        button(`Show more: ${found.length - shown.size} left`, more, "quiet"),
    );
  }
  return { element, draw };
}

/** @type {(state: Tournament, entrant: Protocol.TournamentEntrant) => HTMLElement} */
const line = (state, entrant) =>
  h(
    "li",
    entrant.status === "in" ? "" : "out",
    entrant.seed && h("span", { class: "rank", title: "Seed" }, entrant.seed),
    nameTag(who(entrant)),
    entrant.status !== "in" && !state.cancelled && h("small", "fate", entrant.status),
    removeButton(state, entrant),
  );
