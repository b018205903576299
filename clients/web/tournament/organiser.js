// The organiser's tools.

import { button, confirmThen, dialog, iconButton } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { overlayLinks } from "../legacy/overlay-links.js";
import { botLevelMenu, nameTag } from "../legacy/players.js";
import { server } from "../net/connection.js";
import { followParty } from "../net/party.js";

/** @import { Tournament } from "../net/tournaments.js" */

/**
 * `draw` takes each state. The panel is hidden from everyone else.
 * @param {string} tournament
 */
export function organiserPanel(tournament) {
  /** @type {Tournament} */
  let state;
  const { element: levels, level } = botLevelMenu();
  const addBot = () => server.ask("enter_bot", { tournament, level: level() });
  const bots = h("div", "row joined", levels, button("Add a bot", addBot, "", "plus"));
  const askToStart = () =>
    confirmThen(
      "Start the tournament?",
      `The sign-up closes with ${count(state.entrants.length, "entrant")}, and the first heats open.`,
      "Start",
      () => server.ask("start_tournament", { tournament }),
    );
  const start = button("Start now", askToStart, "primary");
  const hold = button("", () =>
    server.ask("pause_tournament", { tournament, paused: !state.paused }),
  );
  const askToCancel = () =>
    confirmThen(
      "Call the tournament off?",
      "It ends for good, with no places.",
      "Call it off",
      () => server.ask("cancel_tournament", { tournament }),
    );
  const chat = button("Mute someone", () => showMutes(state));
  const advice = h("p", "muted");
  const buttons = h("div", "row", start, hold, chat, button("Call off", askToCancel, "quiet"));
  const element = h(
    "section",
    "panel row organiser",
    h("div", "grow", h("h2", "", "Organiser"), advice),
    bots,
    buttons,
    overlayLinks(`t/${tournament}`),
  );

  /** @param {Tournament} now */
  function draw(now) {
    state = now;
    const signup = state.phase === "signup";
    element.hidden = state.owner !== server.player || state.phase === "finished";
    bots.hidden = start.hidden = !signup;
    chat.hidden = !state.rounds.length;
    start.disabled = state.entrants.length < 2;
    hold.hidden = signup && !state.paused;
    setText(hold, state.paused ? "Resume" : "Pause after this round");
    const few = signup && start.disabled;
    setText(advice, few ? "It needs two entrants." : "Once started, it runs without you.");
  }
  return { element, draw };
}

/**
 * All heats share their party's chat, so a mute under any heat's code holds for all.
 * @param {Tournament} state
 */
function showMutes({ tournament, rounds }) {
  const match = rounds.flat().findLast((heat) => heat.match)?.match ?? "";
  const [list, closed] = [h("ul", "lines"), new AbortController()];
  dialog("Mute someone", list).addEventListener("close", () => closed.abort());
  /** @param {Who & {muted?: boolean}} person */
  function line(person) {
    const { player, name, muted } = person;
    const label = muted ? "Unmute" : "Mute";
    const tool = button(label, () => server.ask("mute", { match, player, muted: !muted }), "chip");
    tool.ariaLabel = `${label} ${name}`;
    return player !== server.player && h("li", "", h("div", "grow", nameTag(person)), tool);
  }
  followParty(tournament, closed.signal, (party) =>
    fill(list, ...[...(party?.members ?? []), ...(party?.guests ?? [])].map(line)),
  );
}

/** @type {(state: Tournament, entrant: Protocol.TournamentEntrant) => Child} */
export function removeButton({ tournament, owner, phase }, { player, name, status }) {
  if (owner !== server.player || player === owner || status !== "in" || phase === "finished")
    return;
  const remove = () => server.ask("remove_entrant", { tournament, player });
  const ask = () =>
    confirmThen("Remove this entrant?", `${name} can't come back.`, "Remove", remove);
  return iconButton(`Remove ${name}`, ask, "close");
}

/**
 * A result stands once a later heat has ended.
 * @type {(state: Tournament, round: number, heat: Protocol.Heat) => Child}
 */
export function reraceButton({ tournament, owner, rounds, cancelled }, round, { match, over }) {
  if (owner !== server.player || cancelled || !match) return;
  const later = rounds.slice(round + 1).flat();
  if (later.some(({ over, bye }) => over && !bye)) return;
  const redrawn = later.length ? ", and the next round is drawn again" : "";
  const text = `${over ? "Its result leaves the bracket, and the ratings unless you lost in it. " : ""}Its players get a new deal${redrawn}.`;
  const rerace = () => server.ask("rerace", { tournament, match });
  const ask = () => confirmThen("Race this heat again?", text, "Race it again", rerace);
  return iconButton("Have it raced again", ask, "undo");
}
