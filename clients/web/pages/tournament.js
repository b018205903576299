// /t/CODE: a tournament's sign-up, then its live bracket, then its final places.

import { panel } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { showPage } from "../legacy/page.js";
import { linkBox } from "../legacy/share.js";
import { redirected, renderTournament } from "../legacy/tournaments.js";
import { server } from "../net/connection.js";
import { followTournament } from "../net/tournaments.js";
import { reachNotice } from "../race/reach.js";
import { lasting } from "../race/settings.js";
import { bracket } from "../tournament/bracket.js";
import { fieldPanel } from "../tournament/field.js";
import { heading } from "../tournament/heading.js";
import { organiserPanel } from "../tournament/organiser.js";
import { escort } from "../tournament/summons.js";
import { ownEntry } from "../tournament/words.js";
import { go } from "../ui/router.js";

/** @import { Tournament } from "../net/tournaments.js" */

// Entrants, beyond which a name is hard to find by eye.
const SEARCH_FROM = 16;

/** @param {Visit} visit */
export async function show({ param, signal }) {
  let state = await followTournament(param);
  const raced = await racedHeat(state);
  if (signal.aborted) return;
  const { tournament } = state;
  const [top, tools] = [heading(state, signal), organiserPanel(tournament)];
  const [rounds, field] = [bracket(), fieldPanel()];
  const label = "Find a player";
  const search = h("input", { "aria-label": label, placeholder: label, oninput: drawLists });
  const title = h("h2", "", "Bracket");
  const board = h("section", "panel", h("div", "row spread", title, search), rounds.element);
  const reach = reachNotice();
  const side = h(
    "div",
    "stack",
    panel("Share", linkBox("Tournament link", `t/${tournament}`), reach),
    rules(state),
  );
  showPage(
    state.title,
    "tournament",
    top.element,
    tools.element,
    board,
    h("div", "columns", field.element, side),
  );

  function drawLists() {
    const sought = search.value.trim().toLowerCase();
    rounds.draw(state, sought, !!state.match && state.match !== raced);
    field.draw(state, sought);
  }
  renderTournament(state, signal, (now) => {
    state = now;
    board.hidden = !state.rounds.length;
    search.hidden = state.entrants.length <= SEARCH_FROM;
    top.draw(state);
    tools.draw(state);
    drawLists();
  });

  escort(signal);
  // Those who are out go to watch as a round opens. The organiser stays with the tools.
  let round = state.rounds.length;
  redirected.listen(signal, (now) => {
    if (now.tournament !== tournament) return;
    const spare = ownEntry(state)?.status === "out" && state.owner !== server.player;
    if (spare && now.round > round && now.watch) go(`m/${now.watch}?watch`);
    round = now.round;
  });
}

/**
 * The player's heat in hand, if they are done in it while others race on.
 * @param {Tournament} state
 */
async function racedHeat({ match }) {
  const heat = match ? await server.ask("look", { match }).catch(() => null) : null;
  const own = heat?.players.find(({ player }) => player === server.player);
  return own && own.status !== "racing" ? match : null;
}

/** @param {Tournament} state */
const rules = ({ settings, pause }) =>
  panel(
    "How it runs",
    h(
      "ul",
      "rules",
      ...[
        `The first to ${settings.goal} cards home wins a heat, within ${lasting(settings.time_limit)[1]}.`,
        "All heats of a round play the same deal.",
        `A heat waits ${lasting(pause)[1]} for its players. Whoever never comes forfeits.`,
        "Seeds go by rating, and a tie goes to the better seed.",
      ].map((rule) => h("li", "", rule)),
    ),
  );
