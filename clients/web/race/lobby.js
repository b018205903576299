// The screen before a race: the invite link, players, settings and chat.

import { lessonButton, lessonOffer } from "../play/lesson-offer.js";
import { button, panel } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { howToPlay } from "../ui/help.js";
import { askName } from "../ui/name.js";
import { showPage } from "../ui/page.js";
import { linkBox, qrCode } from "../ui/share.js";
import { chat } from "./chat.js";
import { botOffer } from "./quick.js";
import { reachNotice } from "./reach.js";
import { roster } from "./roster.js";
import { seriesSlot } from "./series-slot.js";
import { settingsPanel } from "./settings.js";

/** @import { Match } from "../net/match.js" */

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showLobby(match, signal) {
  const { kind, ref } = match.state.origin;
  // One link serves every round of a series.
  const [path, code] = kind === "series" ? [`s/${ref}`, ref] : [`m/${match.code}`, match.code];
  const caption = h("small", "", "Invite friends to race ");
  const series = seriesSlot(match, ({ played, rounds }) =>
    setText(caption, `Round ${played + 1} of ${rounds} in series `),
  );
  const invite = h(
    "section",
    "invite felt",
    h("div", "stack grow", h("h1", "", caption, code), linkBox("Invite link", path), reachNotice()),
    qrCode(path),
  );
  showPage(
    `Lobby ${match.code}`,
    "lobby",
    lessonOffer(signal, true),
    h(
      "div",
      "columns",
      h("div", "stack", invite, actions(match, signal), panel("Players", roster(match, signal))),
      h("div", "stack", series, settingsPanel(match, signal), panel("Chat", chat(match, signal))),
    ),
    panel("New to Skippy?", howToPlay(), lessonButton(signal, "", true)),
  );
  readyOnceAllAreBack(match, signal);
}

/** @param {MatchState} state */
const readyCount = ({ players }) => players.filter(({ ready }) => ready).length;

/** @type {(match: Match, signal: AbortSignal) => HTMLElement} */
function actions(match, signal) {
  const ready = button(
    "I'm ready",
    () => match.ask("ready", { ready: !match.you?.ready }),
    "primary large grow",
  );
  const start = button("Start now", () => match.ask("start"), "large");
  const join = button("Join the race", () => match.join(), "primary large grow");
  const rename = button("Change name", () => askName(() => match.join()), "quiet");
  const watch = button("Watch instead", () => match.giveUpSeat(), "quiet");
  const status = h("p", { class: "muted grow", role: "status" });
  match.render(signal, () => {
    const { seated, hosting, you, state } = match;
    ready.hidden = rename.hidden = watch.hidden = !seated;
    join.hidden = seated || (state.locked && !hosting);
    start.hidden = !hosting;
    ready.classList.toggle("primary", !you?.ready);
    fill(ready, you?.ready ? "Not ready" : "I'm ready");
    if (!seated) setText(status, "You are watching.");
    else if (state.total < history.state?.expected)
      setText(status, "Waiting for the others to come back.");
    else if (state.total < 2) setText(status, "Send the link, or add a bot.");
    else if (state.players.length < state.total) setText(status, "It starts once all are ready.");
    else
      setText(status, `${readyCount(state)} of ${state.total} are ready. It starts once all are.`);
  });
  return h(
    "div",
    "panel actions",
    h("div", "row", ready, join, start),
    h("div", "row", status, rename, watch),
    history.state?.botOffer && botOffer(match, history.state.botOffer),
  );
}

/**
 * A click on Rematch also means "ready", but not before the others have had their chance.
 * @type {(match: Match, signal: AbortSignal) => void}
 */
function readyOnceAllAreBack(match, signal) {
  match.render(signal, () => {
    if (!match.seated || !(match.state.total >= history.state?.expected)) return;
    history.replaceState({ ...history.state, expected: undefined }, "");
    match.ask("ready").catch(() => {});
  });
}
