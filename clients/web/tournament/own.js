// The home page's way back to the tournaments that the player owns or has entered.

import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { escort } from "./summons.js";
import { localTime } from "./words.js";

const MOST_SHOWN = 3;

/**
 * All that are still to be decided, and the latest of the rest if there is room.
 * @type {(own: Protocol.OwnTournament[], signal: AbortSignal) => HTMLElement}
 */
export function tournamentCards(own, signal) {
  escort(signal);
  const shown = own.filter(({ phase }, i) => phase !== "finished" || i < MOST_SHOWN);
  return h("nav", { class: "ways parties", "aria-label": "Your tournaments" }, ...shown.map(card));
}

/** @param {Protocol.OwnTournament} own */
function card({ tournament, title, phase, starts_at: at, entrants }) {
  const about = phase === "signup" && at ? localTime(at) : count(entrants, "entrant");
  const stage = { signup: "Sign-up", running: "On now", finished: "Over" }[phase];
  return h(
    "a",
    { class: "panel row joined", href: `t/${tournament}` },
    h("div", "grow", h("b", "", h("bdi", "", title)), h("p", "muted", `Tournament · ${about}`)),
    h("span", phase === "running" ? "chip good" : "chip", stage),
    icon("forward"),
  );
}
