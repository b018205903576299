// The bracket: a column for each round, and a card for each heat.

import { button, linkButton } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { nameTag } from "../legacy/players.js";
import { server } from "../net/connection.js";
import { reraceButton } from "./organiser.js";
import { isFinal, isSealed, roundName, who } from "./words.js";

/** @import { Tournament } from "../net/tournaments.js" */
/** @typedef {Map<string, Protocol.TournamentEntrant>} Entrants */

// A round shows this many heats, or byes, until more are asked for.
const [AT_FIRST, MORE] = [8, 64];

/**
 * `draw` takes each state, and the text that a name must hold for its heats to show. One who
 * `mustRace` is offered no heat of their round but their own, since the server would refuse it.
 */
export function bracket(atFirst = AT_FIRST) {
  const rounds = h("div", { class: "bracket", tabindex: 0, role: "group", "aria-label": "Rounds" });
  /** How many show, by list. @type {Map<string, number>} */
  const limits = new Map();
  let scrolledTo = 0;

  /** @type {(state: Tournament, sought: string, mustRace?: boolean) => void} */
  function draw(state, sought, mustRace = false) {
    const entrants = new Map(state.entrants.map((entrant) => [entrant.player, entrant]));
    /** @param {Protocol.Heat} heat */
    const isSought = ({ players }) =>
      players.some((x) => entrants.get(x)?.name.toLowerCase().includes(sought));

    /** @type {(all: Protocol.Heat[], list: string, show: (heat: Protocol.Heat) => Child) => Child[]} */
    function some(all, list, show) {
      const [found, limit] = [all.filter(isSought), limits.get(list) ?? atFirst];
      const shown = found.filter((x, i) => i < limit || x.players.includes(server.player));
      const left = found.length - shown.length;
      function more() {
        limits.set(list, limit + MORE);
        draw(state, sought, mustRace);
      }
      return [...shown.map(show), left > 0 && button(`Show more: ${left} left`, more, "quiet")];
    }

    /** @param {number} round */
    function column(round) {
      const all = state.rounds[round] ?? [];
      const [heats, byes] = [all.filter((x) => !x.bye), all.filter((x) => x.bye)];
      const cards = some(heats, `heats ${round}`, (heat) => {
        const name = heats.length > 1 && `Heat ${heats.indexOf(heat) + 1}`;
        return card(state, round, heat, name, entrants, wayIn(state, heat, mustRace));
      });
      const rested = some(byes, `byes ${round}`, (x) => line(x, x.players[0], entrants, false));
      const more = rested.pop();
      const done = heats.filter(({ over }) => over).length;
      const progress = done < heats.length && `${done} of ${count(heats.length, "heat")} over`;
      return h(
        "section",
        all.length ? "draw-round" : "draw-round coming",
        h("h3", "", roundName(state, round), heats.length > 1 && h("small", "muted", progress)),
        h(
          "div",
          "heats",
          ...cards,
          rested.length > 0 &&
            h("div", "heat", h("header", "", h("b", "", "Byes")), h("ul", "", ...rested), more),
          !all.length && h("p", "heat muted", "Not drawn yet"),
        ),
      );
    }
    const total = Math.max(state.rounds_planned, state.rounds.length);
    fill(rounds, ...Array.from({ length: total }, (_, round) => column(round)));
    if (scrolledTo === state.rounds.length) return;
    scrolledTo = state.rounds.length;
    const latest = /** @type {HTMLElement | undefined} */ (rounds.children[scrolledTo - 1]);
    if (latest)
      rounds.scrollLeft = latest.offsetLeft - (rounds.clientWidth - latest.clientWidth) / 2;
  }
  return { element: rounds, draw };
}

/** @type {(state: Tournament, round: number, heat: Protocol.Heat, name: string | false, entrants: Entrants, way: Child) => HTMLElement} */
function card(state, round, heat, name, entrants, way) {
  const players = [...new Set([...heat.order, ...heat.players])];
  const final = isFinal(state, round);
  return h(
    "div",
    `heat${heat.players.includes(server.player) ? " own-heat" : ""}${final ? " final" : ""}`,
    h(
      "header",
      "",
      h("b", "grow", name || (final ? "The final" : "One heat")),
      reraceButton(state, round, heat),
      way,
    ),
    h("ul", "", ...players.map((player) => line(heat, player, entrants, final))),
  );
}

/** @type {(state: Tournament, heat: Protocol.Heat, mustRace: boolean) => Child} */
function wayIn(state, { match, over, order }, mustRace) {
  if (!match || (over && !order.length)) return h("span", "muted", "Not raced");
  if (!over && state.cancelled) return h("span", "muted", "Called off");
  if (match === state.match) return linkButton("Race", `m/${match}`, "chip primary");
  const open = !isSealed(state, match);
  if (mustRace && !open) return h("span", "muted", over ? "Over" : "Live");
  if (!over) return linkButton("Watch", `m/${match}?watch`, "chip good");
  return linkButton(open ? "Replay" : "Results", `m/${match}${open ? "" : "?results"}`, "chip");
}

/** @type {(heat: Protocol.Heat, player: string, entrants: Entrants, final: boolean) => Child} */
function line(heat, player, entrants, final) {
  const entrant = entrants.get(player);
  if (!entrant) return null;
  const [through, place] = [heat.advanced.includes(player), heat.order.indexOf(player) + 1];
  const gone = ["withdrawn", "removed"].includes(entrant.status) && entrant.status;
  const fate = through ? (final ? "★ winner" : "✓ through") : gone || (heat.over && "forfeit");
  return h(
    "li",
    through ? "through" : heat.over ? "out" : "",
    h("span", "rank", place || ""),
    nameTag(who(entrant)),
    h("small", "fate", through || !place ? fate || `seed ${entrant.seed}` : ""),
  );
}
