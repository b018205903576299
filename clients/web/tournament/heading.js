// The top of a tournament's page: what it is, how it stands, and what the viewer can do about it.

import { every } from "../base/timers.js";
import { button, confirmThen, form, linkButton } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import { count, ordinal } from "../legacy/format.js";
import { nameField } from "../legacy/name.js";
import { nameInText } from "../legacy/players.js";
import { server } from "../net/connection.js";
import { format, isOnHold, localTime, ownEntry, roundName, timeUntil } from "./words.js";

/** @import { Tournament } from "../net/tournaments.js" */

/** @type {(first: Tournament, signal: AbortSignal) => {element: HTMLElement, draw: (state: Tournament) => void}} */
export function heading(first, signal) {
  const { tournament, title, owner_name: owner, starts_at: startsAt } = first;
  const name = nameField();
  async function enter() {
    await name.save();
    await server.ask("enter", { tournament });
  }
  // Made once, so that another's entry doesn't take a half-typed name away.
  const entry = form(
    "row start",
    enter,
    name.element,
    h("button", "button primary large", "Sign up"),
  );
  const [own, stage, timer] = [h("div", "row"), h("div", "plaque"), h("b", { role: "timer" })];
  if (startsAt) every(500, signal, () => setText(timer, timeUntil(startsAt)));
  const element = h(
    "section",
    "hero felt",
    h(
      "div",
      "stack",
      h("h1", "", h("small", "", "A tournament by ", h("bdi", "", owner)), h("bdi", "", title)),
      h("p", "", `${format(first)}.`),
      entry,
      own,
    ),
    stage,
  );
  /** @param {Tournament} state */
  function draw(state) {
    entry.hidden = state.phase !== "signup" || !!ownEntry(state);
    fill(own, ...ownPart(state)).hidden = !own.firstChild;
    fill(stage, ...stageOf(state, timer));
  }
  return { element, draw };
}

/** @type {(state: Tournament, timer: HTMLElement) => Child[]} */
function stageOf(state, timer) {
  const { tournament, phase, starts_at: startsAt, rounds, standings } = state;
  /** @type {(above: string, main: Child, below: Child) => Child[]} */
  const lines = (above, main, below) => [h("p", "", above), h("b", "", main), h("p", "", below)];
  if (state.cancelled) return lines("This tournament was", "Called off", "It has no places.");
  if (phase === "finished") {
    const [first, second] = standings;
    const won = first && first.place !== second?.place;
    const field = `of ${count(standings.length, "entrant")}`;
    return won ? lines("★ Champion ★", nameInText(first), field) : lines("Over", "No winner", "");
  }
  if (phase === "running") {
    const left = state.entrants.filter(({ status }) => status === "in").length;
    if (isOnHold(state))
      return lines(`${left} still in`, "Paused", "The next round waits for the organiser.");
    const then = state.paused ? ". A pause follows." : "";
    const round = roundName(state, Math.max(0, rounds.length - 1));
    return lines("On now", round, `${left} of ${state.entrants.length} still in${then}`);
  }
  if (!startsAt) return lines("Sign-up is", "Open", "It starts when the organiser says.");
  const calendar = {
    class: "button",
    href: `t/${tournament}/calendar.ics`,
    download: "tournament.ics",
  };
  return [
    h("p", "", "Starts in"),
    timer,
    h("time", { datetime: new Date(startsAt).toISOString() }, localTime(startsAt)),
    h("a", calendar, "Add to calendar"),
  ];
}

/** @type {(state: Tournament) => Child[]} */
function ownPart(state) {
  const { tournament, phase, match, watch } = state;
  const status = ownEntry(state)?.status;
  /** @param {string} text */
  const says = (text) => h("b", { role: "status" }, text);
  const withdraw = () => server.ask("withdraw", { tournament });
  if (phase === "finished") {
    const place = state.standings.find(({ player }) => player === server.player)?.place;
    return [place && says(`You came ${ordinal(place)}.`)];
  }
  if (phase === "signup") {
    const text = "✓ You are in. Have this page open at the start, and it takes you to your heat.";
    return status ? [says(text), button("Withdraw", withdraw, "quiet")] : [];
  }
  const giveUp = () => confirmThen("Withdraw?", "You can't come back in.", "Give up", withdraw);
  const through = state.rounds.at(-1)?.some(({ advanced }) => advanced.includes(server.player));
  const waiting = through ? "You are through to the next round." : "Your heat is still to open.";
  const news = {
    in: match ? "You have a heat in this round." : waiting,
    out: "You are out.",
    withdrawn: "You have withdrawn.",
    removed: "The organiser removed you.",
  };
  return [
    watch && linkButton("Watch live", `m/${watch}?watch`, "primary large"),
    status && says(news[status]),
    status === "in" && button("Withdraw", giveUp, "quiet"),
  ];
}
