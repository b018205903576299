// The solver's review of a match, for the players whose boards are shown.

import { button } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { againstPar, clock, count, explain } from "../legacy/format.js";
import { nameTag } from "../legacy/players.js";
import { server } from "../net/connection.js";
import { fromJson } from "../rules/board.js";
import { lessons } from "./coaching.js";
import { reviewOfFile } from "./file.js";
import { playOn } from "./practice.js";
import { showLine } from "./rescue.js";

const LEAD_CHANGES_SHOWN = 6;
const PATIENCE = 60_000;

/** @type {Record<string, string>} */
const VERDICTS = {
  lost: "The next move lost it.",
  unknown: "After the next move the solver finds no win, though there may be one.",
  winnable: "That is where it stopped.",
};

/**
 * @param {MatchRecord} record
 * @param {boolean} stored whether this server has the match, or it came from a file
 * @param {LeadChange[]} leads
 * @param {(at: number, player?: string) => void} visit shows a moment of the replay
 */
export function reviewPanel(record, stored, leads, visit) {
  const element = h("section", { class: "review stack", hidden: true, "aria-label": "Review" });
  /** @type {Map<string, Protocol.PlayerReview>} */
  const reviews = new Map();
  /** @type {Run[]} */
  let runs = [];
  let par = record.par;

  /** @param {string} [player] */
  async function load(player) {
    const review = stored
      ? (await server.ask("review", { match: record.match, player }, PATIENCE)).review
      : await reviewOfFile(record.text, player);
    par = review.par;
    for (const one of review.players)
      if (!player || one.player === player) reviews.set(one.player, one);
    draw();
  }

  async function toggle() {
    element.hidden = !element.hidden;
    if (!element.hidden && !reviews.size) {
      fill(
        element,
        h("p", { class: "muted", role: "status" }, "The solver is looking at this race…"),
      );
      await load().catch((error) => fill(element, h("p", "problem", `${explain(error)}.`)));
      // In a large field only the first few are coached unasked. If this fails, a button is left.
      if (reviews.get(server.player)?.coaching === null) load(server.player).catch(() => {});
    }
    if (!element.hidden) element.scrollIntoView({ block: "nearest" });
  }

  function draw() {
    if (reviews.size) fill(element, ...runs.map(aboutPlayer), leads.length > 0 && aboutLead());
  }

  function aboutLead() {
    const lines = leads.slice(-LEAD_CHANGES_SHOWN).map(({ at, player }) => {
      const run = record.runs.find(({ standing }) => standing.player === player);
      return h(
        "li",
        "row joined",
        button(clock(at), () => visit(at), "chip"),
        run && nameTag(run.standing),
      );
    });
    const heading =
      leads.length > 1 ? `The lead changed ${count(leads.length - 1, "time")}` : "Led throughout";
    return h("div", "stack", h("h3", "", heading), h("ol", "stack", ...lines));
  }

  /** @param {Run} run */
  function aboutPlayer(run) {
    const { player, status, home, time } = run.standing;
    const review = reviews.get(player);
    if (!review) return null;
    const minutes = (time ?? run.steps.at(-1)?.[0] ?? 0) / 60_000;
    const moves = review.moves === 1 ? "move" : "moves";
    const pace = minutes ? Math.round((home - 1) / minutes) : 0;
    const figures = [
      [
        review.moves,
        status === "finished" && par ? `${moves}, ${againstPar(review.moves, par)}` : moves,
      ],
      [review.wasted, "wasted by going back"],
      [review.undos, review.undos === 1 ? "undo" : "undos"],
      [pace, pace === 1 ? "card a minute" : "cards a minute"],
    ].map(([value, label]) => h("li", "", h("b", "", value), " ", h("small", "muted", label)));
    const pauses = review.pauses.map(({ at, length }) =>
      button(
        `${(length / 1000).toFixed(length < 10_000 ? 1 : 0)} s at ${clock(at)}`,
        () => visit(at, player),
        "chip",
      ),
    );
    return h(
      "div",
      "stack",
      h("h3", "", nameTag(run.standing)),
      h("ul", "pairs", ...figures),
      pauses.length > 0 && h("div", "row", h("span", "muted", "Longest pauses"), ...pauses),
      ...(review.coaching ? lessons(record, run, review.coaching, visit) : []),
      status === "finished"
        ? !review.coaching && button("What cost the most?", () => load(player))
        : aboutRescue(run, review),
    );
  }

  /** @type {(run: Run, review: Protocol.PlayerReview) => Child} */
  function aboutRescue(run, { player, rescue, coaching }) {
    if (!rescue && coaching) return h("p", "muted", "The solver found no way to win this deal.");
    if (!rescue) return button("Could it have been won?", () => load(player));
    return h(
      "div",
      "rescue stack",
      h("p", "", h("b", "", `Still winnable at ${clock(rescue.at)}. `), VERDICTS[rescue.after]),
      h(
        "div",
        "row",
        button("Show the win", () =>
          showLine("The way to win", record, fromJson(rescue.board), rescue.line),
        ),
        button("Try it", () => playOn(record, run, rescue.n)),
      ),
    );
  }

  /** @param {Run[]} shown */
  function showFor(shown) {
    const own = record.runs.filter(({ standing }) => standing.player === server.player);
    runs = [...new Set([...own, ...shown])];
    draw();
  }
  return { element, toggle, showFor };
}
