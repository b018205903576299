// The screen before a race: the invite link, players, settings and chat.

import { every } from "../base/timers.js";
import { button, panel } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import { howToPlay, lessonButton, lessonOffer, showPage } from "../legacy/page.js";
import { linkBox, qrCode } from "../legacy/share.js";
import { askName } from "../ui/own-name.js";
import { chat } from "./chat.js";
import { evening } from "./evening.js";
import { lobbyStatus, startsIn } from "./lobby-status.js";
import { botOffer } from "./quick.js";
import { reachNotice } from "./reach.js";
import { aboutStandIn } from "./roles.js";
import { hostButton } from "./room.js";
import { roster } from "./roster.js";
import { settingsPanel } from "./settings.js";
import { teamPicker } from "./team-picker.js";

/** @import { Match } from "../legacy/match.js" */

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showLobby(match, signal) {
  const players = h(
    "section",
    "panel",
    h("div", "row spread", h("h2", "", "Players"), hostButton(match, signal)),
    roster(match, signal),
  );
  showPage(
    `Lobby ${match.state.party ?? match.code}`,
    "lobby",
    lessonOffer(),
    h(
      "div",
      "columns",
      h(
        "div",
        "stack",
        invite(match, signal),
        actions(match, signal),
        teamPicker(match, signal),
        players,
      ),
      h(
        "div",
        "stack",
        panel("Chat", chat(match, signal)),
        evening(match, signal),
        settingsPanel(match, signal),
      ),
    ),
    panel("New to Skippy?", howToPlay(), lessonButton("")),
  );
  if (match.seated && history.state?.ready) match.ask("ready").catch(() => {});
  history.replaceState({ ...history.state, ready: false }, "");
}

/**
 * The party's link serves all evening. A guest has only this race's.
 * @type {(match: Match, signal: AbortSignal) => HTMLElement}
 */
function invite(match, signal) {
  const [element, caption] = [h("section", "invite felt"), h("small")];
  match.renderChanges(
    signal,
    () => match.state.party,
    () => {
      const { party } = match.state;
      const path = party ? `party/${party}` : `m/${match.code}`;
      const heading = h("h1", "", caption, party ?? match.code);
      const link = linkBox("Invite link", path);
      fill(element, h("div", "stack grow", heading, link, reachNotice()), qrCode(path));
    },
  );
  match.render(signal, () => {
    const { party } = match;
    const round = party?.rounds && `Round ${party.counted + 1} of ${party.rounds}`;
    const { goal } = match.state.settings;
    const named = [party?.title, round, goal < 104 && `Sprint to ${goal} cards`]
      .filter(Boolean)
      .join(" · ");
    setText(caption, `${named || "Invite friends to race"} `);
  });
  return element;
}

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
  const [timer, standIn] = [h("b", { class: "grow", role: "timer" }), h("p", "muted")];
  async function waitLonger() {
    const wasReady = match.you?.ready;
    await match.ask("ready", { ready: false });
    if (wasReady) await match.ask("ready");
  }
  const wait = button("Wait longer", waitLonger);
  const deadline = h("div", "offer deadline", timer, wait);
  every(250, signal, () => setText(timer, startsIn(match.state)));
  match.render(signal, () => {
    const { seated, hosting, you, state } = match;
    ready.hidden = rename.hidden = watch.hidden = !seated;
    join.hidden = seated || !match.mayJoin;
    start.hidden = !hosting;
    ready.classList.toggle("primary", !you?.ready);
    fill(ready, you?.ready ? "Not ready" : "I'm ready");
    setText(status, lobbyStatus(match));
    setText(standIn, aboutStandIn(match));
    standIn.hidden = !match.standIn;
    deadline.hidden = !state.auto_start_at;
    wait.hidden = !hosting || !state.waiting_for.length;
  });
  return h(
    "div",
    "panel actions",
    h("div", "row", ready, join, start),
    deadline,
    h("div", "row", status, rename, watch),
    standIn,
    history.state?.botOffer && botOffer(match, history.state.botOffer),
  );
}
