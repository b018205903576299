// What a tournament adds to a match's page, and the lobby of a heat.

import { every } from "../base/timers.js";
import { linkButton, notify, panel } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import { clock } from "../legacy/format.js";
import { howToPlay, showPage } from "../legacy/page.js";
import { nameTag } from "../legacy/players.js";
import { server } from "../net/connection.js";
import { Refusal } from "../net/refusal.js";
import { followTournament } from "../net/tournaments.js";
import { chat } from "../race/chat.js";
import { awaitHeats, escort } from "./summons.js";
import { findHeat, who, whoAdvances } from "./words.js";

/** @import { Match } from "../legacy/match.js" */

/**
 * A player is left time to read their own results, and a spectator is not kept from their heat.
 * @type {(match: Match, signal: AbortSignal) => void}
 */
export function attendHeat(match, signal) {
  escort(signal, () => match.seated);
  awaitHeats([{ tournament: match.state.tournament ?? "" }]);
}

/**
 * Take the seat if the heat has one for this player, and watch if not.
 * @param {Match} match
 */
export async function enterHeat(match) {
  await match.join().catch((error) => {
    if (!(error instanceof Refusal) || error.passing) throw error;
    return match.watch();
  });
}

/**
 * For a heat's replay.
 * @type {(state: MatchState, signal: AbortSignal) => HTMLElement}
 */
export function wayToBracket({ tournament }, signal) {
  escort(signal);
  const text = h("p", "grow", "A heat of a tournament.");
  return h("div", "offer present", text, linkButton("Bracket", `t/${tournament}`));
}

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showHeatLobby(match, signal) {
  const { state, code } = match;
  const tournament = state.tournament ?? "";
  const [title, rule, timer] = [h("h1", "", "A heat"), h("p"), h("b", { role: "timer" })];
  const players = h("ul", { class: "lines roster", tabindex: 0, "aria-label": "Players" });
  /** @type {Who[]} */
  let drawn = [];
  function drawPlayers() {
    const seated = new Set(state.players.map(({ player }) => player));
    const awaited = drawn.filter(
      (x) => !seated.has(x.player) && state.waiting_for.includes(x.player),
    );
    /** @type {(one: Who, chip: HTMLElement) => HTMLElement} */
    const line = (one, chip) => h("li", "", h("div", "grow", nameTag(one)), chip);
    fill(
      players,
      ...state.players.map((one) => line(one, h("span", "chip good", "Here"))),
      ...awaited.map((one) => line(one, h("span", "chip", "Not in yet"))),
    );
  }
  match.render(signal, drawPlayers);
  followTournament(tournament).then((whole) => {
    const found = findHeat(whole, code);
    if (!found) return;
    drawn = whole.entrants.filter((x) => found.heat.players.includes(x.player)).map(who);
    fill(title, h("small", "", h("bdi", "", whole.title)), found.name);
    const stake = found.final ? "the winner is the champion" : whoAdvances(found.heat.advance);
    setText(
      rule,
      `${match.seated ? "Race" : "They race"} to ${state.settings.goal} cards: ${stake}.`,
    );
    drawPlayers();
  }, notify);
  every(250, signal, () => setText(timer, clock((state.auto_start_at ?? 0) - server.now() + 999)));

  showPage(
    `Heat ${code}`,
    "lobby tournament",
    h(
      "section",
      "hero felt",
      h("div", "stack", title, rule, h("div", "row", linkButton("Bracket", `t/${tournament}`))),
      h(
        "div",
        "plaque",
        h("p", "", "Starts within"),
        timer,
        h("p", "", "or as soon as all are here"),
      ),
    ),
    h("div", "columns", panel("Players", players), panel("Chat", chat(match, signal))),
    match.seated && panel("New to Skippy?", howToPlay()),
  );
}
