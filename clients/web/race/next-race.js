// The way from a finished match to the present: on its results, and beside its replay.

import { button, linkButton } from "../legacy/controls.js";
import { fill, h } from "../legacy/dom.js";
import { server } from "../net/connection.js";
import { followParty, nextMatch, seriesIsOver } from "../net/party.js";
import { go } from "../ui/router.js";

/** @import { Match } from "../legacy/match.js" */

/**
 * Opens the next race, or joins the one that another player has opened.
 * @type {(match: Match, signal: AbortSignal) => HTMLElement}
 */
export function nextRace(match, signal) {
  const { state } = match;
  async function join() {
    const { party, seated } = match;
    const next = party && !seated ? await nextMatch(party) : (await match.ask("rematch")).match;
    // A party's lobby waits for the others, so the press can also mean "ready".
    const ready = seated && (!!party || state.total <= 2);
    if (!signal.aborted) go(`m/${next}`, { replace: true, state: { ready } });
  }
  const element = h("div", "contents");
  match.renderChanges(
    signal,
    () => [label(match), openMatch(match)],
    () => {
      const [text, open] = [label(match), openMatch(match)];
      fill(
        element,
        text && button(text, join, "primary large"),
        open && !match.seated && linkButton("Watch it", `m/${open}?watch`, "large"),
      );
    },
  );
  return element;
}

/**
 * The code of a later match that is not known to be over.
 * @param {Match} match
 */
function openMatch({ party, state, code }) {
  if (!party) return state.rematch;
  return party.over || party.match === code ? null : party.match;
}

/** @param {Match} match */
function label(match) {
  const { party, state, seated } = match;
  if (state.origin.kind === "daily") return "";
  if (openMatch(match)) {
    if (party?.rounds) return `Join round ${party.counted + 1}`;
    return seated ? "Join the rematch" : "Join the next race";
  }
  if (party?.rounds) return seriesIsOver(party) ? "New series" : "Next round";
  if (seated && state.starts_at !== null) return "Rematch";
  return party || seated || match.hosting ? "Race again" : "";
}

/**
 * For a replay. One of the match's own players is still at the party, and hears of its next race.
 * @type {(state: MatchState, signal: AbortSignal) => HTMLElement}
 */
export function wayToPresent({ match, party, rematch, seated }, signal) {
  const path = party ? `party/${party}` : rematch && `m/${rematch}`;
  const element = h("div", { class: "offer present", role: "status" });
  /** @type {(text: string, action: string, style?: string) => void} */
  const offer = (text, action, style) =>
    fill(element, h("p", "grow", text), linkButton(action, `${path}`, style));
  if (path && rematch) offer("This is an earlier race.", "Go to the latest");
  if (!party || !seated) return element;
  followParty(party, signal, (now) => {
    if (!now || now.match === match) return fill(element);
    const others = now.members.some((x) => x.connected && x.player !== server.player);
    if (now.over || !others) offer("This is an earlier race.", "Go to the latest");
    else offer("The next race is on.", "Join it", "primary");
  });
  return element;
}
