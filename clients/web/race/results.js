// The screen after a race: the podium, standings, chat and rematch.

import { linkButton, notify, panel } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import { count, ordinal } from "../legacy/format.js";
import { showPage } from "../legacy/page.js";
import { nameInText, nameTag, resultOf } from "../legacy/players.js";
import { seriesHeadline } from "../legacy/series.js";
import { linkBox } from "../legacy/share.js";
import { TEAM_RULE, teamsOf, teamVerdict } from "../legacy/teams.js";
import { server } from "../net/connection.js";
import { seriesIsOver } from "../net/party.js";
import { hue } from "../ui/names.js";
import { chat } from "./chat.js";
import { withDownload } from "./download.js";
import { evening } from "./evening.js";
import { nextRace } from "./next-race.js";
import { hostButton } from "./room.js";
import { splitsPanel } from "./split-table.js";
import { standingsTable } from "./standings.js";
import { teamTable } from "./team-table.js";

/** @import { Match } from "../legacy/match.js" */

/** @type {Partial<Record<Protocol.Pushes["finished"]["reason"], string>>} */
const ENDINGS = {
  time_limit: "Time ran out.",
  grace: "The time after the winner ran out.",
  host: "The host ended the race.",
};

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showResults(match, signal) {
  const { state, code } = match;
  const rows = state.standings ?? [];
  if (state.starts_at === null || !rows.length) return showUnraced(match, signal);
  const [title, own] = headline(rows, state.origin.kind === "series");
  const teams = teamsOf(state);
  const winners = teams.filter(({ won }) => won).map(({ team }) => team);
  const uncounted = rows.some((row) => row.player === server.player && row.uncounted);
  if (teams.length > 1) fill(title, teamVerdict(winners, "", uncounted ? null : match.you?.team));
  if (own && uncounted) own.append(" That did not count for your team.");
  match.renderChanges(
    signal,
    () => [match.party?.over, match.party?.table],
    () => {
      const { party } = match;
      if (party?.match === code && seriesIsOver(party))
        fill(
          title,
          ...seriesHeadline(party.table, party.counted, party.counted, party.teams, uncounted),
        );
    },
  );
  const challenge = state.origin.kind === "ghost" && state.origin.ref;
  const actions = h(
    "div",
    "row",
    nextRace(match, signal),
    linkButton("Replay", `m/${code}`, "large"),
    linkButton("Review", `m/${code}?review`, "large"),
    rows.some(({ moves }) => moves > 0) && linkButton("Race the replay", `c/${code}`, "large"),
    challenge && linkButton("Ranking", `c/${challenge}`, "large"),
  );
  const loss = h("p", { role: "status", hidden: true });
  // Moves that waited offline may be refused only after this page is up.
  match.render(signal, () => {
    loss.hidden = !match.seat?.loss;
    setText(loss, match.seat?.loss ?? "");
  });
  showPage(
    `Results of ${code}`,
    "results",
    h(
      "section",
      "hero felt",
      h("div", "stack", partyTitle(match, signal), title, own, loss, actions),
      teams.length < 2 && rows.some(({ won }) => won) && podium(rows),
    ),
    h(
      "div",
      "columns",
      h(
        "div",
        "stack",
        teams.length > 0 &&
          panel("Teams", teamTable(teams, match.you?.team), h("p", "muted", TEAM_RULE)),
        standingsPanel(match, signal),
        splitsPanel(match),
        chatPanel(match, signal),
      ),
      h("div", "stack", evening(match, signal), partyPanel(match, signal)),
    ),
  );
}

/**
 * A party's link leads here when its last lobby closed unused, so the party can go on from it.
 * @type {(match: Match, signal: AbortSignal) => void}
 */
function showUnraced(match, signal) {
  const why = match.state.reason === "host" ? "The host ended it." : "Its lobby has closed.";
  const actions = h("div", "row", nextRace(match, signal), linkButton("Home", "./", "large"));
  const heading = [partyTitle(match, signal), h("h1", "", "This race never started")];
  showPage(
    `Race ${match.code}`,
    "medium",
    h("section", "panel", ...heading, h("p", "", why), actions),
    evening(match, signal),
    match.state.party && chatPanel(match, signal),
    partyPanel(match, signal),
  );
}

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
function partyTitle(match, signal) {
  const element = h("b");
  match.render(signal, () => {
    setText(element, match.party?.title ?? "");
    element.hidden = !match.party?.title;
  });
  return element;
}

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
const chatPanel = (match, signal) => panel("Chat", chat(match, signal));

/**
 * The host's tools, and the link that brings more friends.
 * @type {(match: Match, signal: AbortSignal) => Child}
 */
function partyPanel(match, signal) {
  const { party } = match.state;
  if (!party) return null;
  const heading = h("div", "row spread", h("h2", "", "Bring a friend"), hostButton(match, signal));
  return h("section", "panel", heading, linkBox("Invite link", `party/${party}`));
}

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
function standingsPanel(match, signal) {
  const { state } = match;
  const [table, facts] = [h("div"), h("p", "muted")];
  /** @type {Map<string, Protocol.RatingChange>} */
  const verdicts = new Map();
  function draw() {
    const { standings = [], par, reason } = state;
    const hasty = [...verdicts.values()].some((verdict) => verdict.too_fast);
    fill(table, standingsTable(standings, par, verdicts));
    fill(
      facts,
      `${ENDINGS[reason ?? "done"] ?? ""} `,
      hasty && "A pace too fast for a person stays off the boards. ",
      botOutlasted(standings, reason) &&
        "Once the people are done, bots play out at once, timed at their usual pace. ",
      !!par && `Par, the solver's line, is ${count(par, "move")}. `,
    );
  }
  draw();
  let { par } = state;
  match.listen(signal, () => {
    if (par !== state.par) draw();
    par = state.par;
  });
  match.ask("result").then(({ players }) => {
    for (const one of players)
      if (one.too_fast || one.rating !== null) verdicts.set(one.player, one);
    if (verdicts.size) draw();
  }, notify);
  const heading = h("h2", "", state.origin.kind === "series" ? "This round" : "Standings");
  const deal = state.seed && aboutDeal(state.seed);
  return h("section", "panel", withDownload(heading, match.code), table, facts, deal);
}

/** @param {string} seed */
const aboutDeal = (seed) =>
  h(
    "details",
    "muted",
    h("summary", "", "About this deal"),
    h("p", "", "Its seed, which always deals these cards, is ", h("bdi", "code", seed)),
    h("a", { href: `play?seed=${encodeURIComponent(seed)}` }, "Play it alone"),
  );

/**
 * Whether a bot played on after every person, to a result that the race's clock may not have reached.
 * @param {Protocol.Player[]} rows
 * @param {MatchState["reason"]} reason
 */
function botOutlasted(rows, reason) {
  const last = Math.max(0, ...rows.map(({ kind, time }) => (kind === "person" && time) || 0));
  // A bot that got stuck has no time.
  const allGaveUp = !last && reason === "done";
  return rows.some(({ kind, time }) => kind === "bot" && (allGaveUp || (time ?? 0) > last));
}

/** @type {(rows: Protocol.Player[], round: boolean) => [HTMLElement, HTMLElement | undefined]} */
function headline(rows, round) {
  const you = rows.find(({ player }) => player === server.player);
  const winners = rows.filter(({ won }) => won);
  const shared = rows.some((row) => row !== you && row.place === you?.place);
  const own =
    you &&
    `You ${shared ? "shared" : "came"} ${ordinal(you.place)} of ${rows.length}${round ? " in this round" : ""}, with ${count(you.home, "card")} home.`;
  const title = winners.length || rows.length > 1 ? verdict(winners) : ["Race over"];
  return [h("h1", "", ...title), own ? h("p", "", own) : undefined];
}

/** @type {(winners: Protocol.Player[]) => Child[]} */
function verdict(winners) {
  const yours = winners.some(({ player }) => player === server.player);
  if (!winners.length) return ["No winner"];
  if (winners.length === 1) return yours ? ["You won!"] : [nameInText(winners[0]), " wins"];
  return [yours ? "You share the win!" : `${winners.length} players share the win`];
}

/** @param {Protocol.Player[]} rows */
const podium = (rows) =>
  h(
    "ol",
    { class: "podium", "aria-hidden": "true" },
    ...rows
      .slice(0, 3)
      .map((row) =>
        h(
          "li",
          `${hue(row.player)} place-${row.place}`,
          nameTag(row),
          h(
            "div",
            "",
            h("b", "", row.place),
            row.status === "finished" ? resultOf(row) : `${row.home} home`,
          ),
        ),
      ),
  );
