// A racer's screen, from the countdown until the race is over.

import { remember } from "../base/storage.js";
import { every } from "../base/timers.js";
import { server } from "../net/connection.js";
import { showTable } from "../play/screen.js";
import { celebrate } from "../ui/confetti.js";
import { button, linkButton, notify } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { clock, count, ordinal } from "../ui/format.js";
import { teamsOf } from "../ui/teams.js";
import { keepAwake, warnOfLag } from "./conditions.js";
import { endOffer } from "./ending.js";
import { rivalStrip } from "./rivals.js";
import { hostButton, roomButton } from "./room.js";
import { splitNotice } from "./splits.js";

/** @import { Match } from "../net/match.js" */

const URGENT_WITHIN = 120_000;
const REMINDER = "Build down in any suit, and up by suit in the gold tray. Tap or click to play.";

/** @type {(match: Match, signal: AbortSignal) => void} */
export function showRacing(match, signal) {
  const { state } = match;
  const rivals = rivalStrip();
  const { table, time, place, cover } = showTable({
    title: `Race ${match.code}`,
    signal,
    resign: () => match.ask("resign"),
    tools: [state.origin.kind !== "daily" && roomButton(match, signal), hostButton(match, signal)],
    rivals: rivals.element,
    onchange: showPlaces,
  });
  const countdown = h("p", { class: "countdown", role: "timer" });
  const aim = h("b", "", `Bring ${count(state.settings.goal, "card")} home.`);
  fill(cover, countdown, h("p", "reminder", aim, h("br"), REMINDER));
  table.view.element.classList.add("waiting");
  cover.before(splitNotice(match, signal));
  remember("race", match.code);
  keepAwake(signal);
  warnOfLag(match, signal);

  function showPlaces() {
    const { you, seat } = match;
    if (!you) return;
    // The player's own bar moves with the board, ahead of the server's word.
    const own = { ...you, home: seat?.position.board.home ?? you.home };
    const others = state.players.filter(({ player }) => player !== you.player);
    rivals.update([own, ...others], you, state.settings.goal, teamsOf(state));
    // Until somebody has played a card home, the order is only that of the seats.
    const level = [own, ...others].every(({ home, status }) => home <= 1 && status === "racing");
    rivals.element.classList.toggle("all-level", level);
    setText(place.value, level ? "–" : ordinal(you.place));
    setText(place.caption, `of ${state.total}`);
    place.element.hidden = state.total < 2;
  }

  let status = "racing";
  match.render(signal, () => {
    const { you, seat } = match;
    if (seat && table.game !== seat) {
      fill(cover);
      table.view.element.classList.remove("waiting");
      seat.onrefusal = notify;
      seat.onloss = (message) => {
        notify(message);
        match.refresh();
      };
      table.start(seat);
    }
    showPlaces();
    if (!you || you.status === status) return;
    status = you.status;
    table.onchange();
    fill(cover, status !== "racing" && waiting(match, you, signal));
    if (status === "finished") celebrate();
  });

  every(100, signal, () => {
    const now = server.now();
    const elapsed = now - (state.starts_at ?? now);
    const left = (state.ends_at ?? Infinity) - now;
    const urgent = left < URGENT_WITHIN && status === "racing";
    setText(countdown, Math.max(1, Math.ceil(-elapsed / 1000)));
    if (state.phase === "finished" && !match.you?.time) return;
    setText(time.value, clock(urgent ? left + 999 : (match.you?.time ?? elapsed)));
    setText(time.caption, urgent ? "left" : "time");
    time.element.classList.toggle("urgent", urgent);
  });
}

/**
 * For a player who is done while others race on.
 * @type {(match: Match, you: Protocol.Player, signal: AbortSignal) => HTMLElement}
 */
function waiting(match, { status, ended, place, time, home, moves }, signal) {
  const { tournament } = match.state;
  const finished = status === "finished";
  // A host who removed a rival may not get the win.
  const inDoubt = match.hosting && match.state.players.some((row) => row.ended === "removed");
  const heading =
    place === 1 && !inDoubt && !match.state.settings.teams
      ? "You won!"
      : `You finished ${ordinal(place)}`;
  const cutShort = ended === "stopped" ? "The host stopped the race" : "Time is up";
  const stopped = status === "resigned" ? "You resigned" : cutShort;
  const result = finished ? clock(time ?? 0) : `${count(home, "card")} home`;
  return h(
    "section",
    { class: "panel outcome", role: "status" },
    h("h2", "", finished ? heading : stopped),
    h("p", "", `${result} · ${count(moves, "move")}`),
    match.state.phase === "racing" &&
      h(
        "div",
        "row",
        button("Watch the others", () => match.watch(), "primary", "eye"),
        endOffer(match, signal),
        tournament ? linkButton("Bracket", `t/${tournament}`) : linkButton("Home", "./"),
      ),
  );
}
