// Gets a player to their heat: a banner on any page, a call from a hidden tab, and on a
// tournament's own pages the way there.

import { recall, remember } from "../base/storage.js";
import { every } from "../base/timers.js";
import { linkButton } from "../legacy/controls.js";
import { h, setText } from "../legacy/dom.js";
import { clock } from "../legacy/format.js";
import { pageSignal } from "../legacy/mount.js";
import { redirected } from "../legacy/tournaments.js";
import { server } from "../net/connection.js";
import { directions, followTournament } from "../net/tournaments.js";
import { callInTitle } from "../race/cues.js";
import { go } from "../ui/router.js";
import { chime } from "../ui/sound.js";
import "../css/tournament.css";

// Milliseconds before a heat stops waiting, at which a player who has not gone is taken.
const LAST_CALL = 4000;

/** The open page, if it may be left for a heat. @type {{patient: () => boolean} | null} */
let escorting = null;
let summons = new AbortController();
let summonedTo = "";

/**
 * Have the player taken from this page to their heat: at once, or if `patient` at the last call.
 * @type {(signal: AbortSignal, patient?: () => boolean) => void}
 */
export function escort(signal, patient = () => false) {
  if (signal.aborted) return;
  escorting = { patient };
  review();
}

/** @param {{tournament: string}[]} own */
export function awaitHeats(own) {
  for (const { tournament } of own)
    if (!directions.value[tournament]) followTournament(tournament).catch(() => {});
}

const dueHeat = () => Object.values(directions.value).find(({ match }) => match);

/** @param {string} match */
const look = (match) => server.ask("look", { match }).catch(() => null);

/**
 * `elsewhere` is another tab or device, or a race that this tab has walked away from.
 * @type {(state: Reply<"look"> | null) => "absent" | "elsewhere" | "done"}
 */
function presence(state) {
  const you = state?.players.find(({ player }) => player === server.player);
  if (state?.phase === "finished" || (you && you.status !== "racing")) return "done";
  return state?.seated && you?.connected !== false ? "elsewhere" : "absent";
}

async function review() {
  summons.abort();
  summons = new AbortController();
  const { signal } = summons;
  const { match, starts_by: latest } = dueHeat() ?? {};
  summonedTo = match ?? "";
  if (!match) return;
  // All tabs share this, so neither Back, a reload nor a second tab is sent there again.
  if (location.pathname.endsWith(`/m/${match}`)) return remember("heat", match);
  const state = await look(match);
  const found = presence(state);
  if (signal.aborted || found === "done") return;
  // A heat whose players have all come waits no longer.
  const startsBy = state?.starts_at ?? latest ?? 0;

  const take = () => go(`m/${match}`, { replace: location.pathname.includes("/m/") });
  const unseen = found === "absent" && recall("heat", "") !== match;
  // A heat starts once all are in, so a hidden tab leaves its player the time to come back.
  if (unseen && escorting && !escorting.patient() && !document.hidden) return take();
  showBanner(match, startsBy, signal);
  if (unseen && (document.hidden || !escorting)) chime(match);
  if (unseen && document.hidden) callInTitle(signal);

  const left = startsBy - server.now();
  if (!escorting || (!unseen && (left < 0 || found === "elsewhere"))) return;
  const timer = setTimeout(async () => {
    if (presence(await look(match)) === "absent" && !signal.aborted) take();
  }, left - LAST_CALL);
  signal.addEventListener("abort", () => clearTimeout(timer));
}

/** @type {(match: string, startsBy: number, signal: AbortSignal) => void} */
function showBanner(match, startsBy, signal) {
  const timer = h("span", { role: "timer" });
  const banner = h(
    "aside",
    { class: "summons", "aria-label": "Your heat" },
    h("p", "grow", h("b", { role: "alert" }, "Your heat is open"), timer),
    linkButton("Go to my heat", `m/${match}`, "primary"),
  );
  every(500, signal, () => {
    const left = startsBy - server.now();
    setText(timer, left > 0 ? `It waits ${clock(left + 999)} at most` : "It is under way");
  });
  document.body.append(banner);
  signal.addEventListener("abort", () => banner.remove());
}

function followPages() {
  pageSignal().addEventListener("abort", () => {
    escorting = null;
    summons.abort();
    queueMicrotask(() => {
      followPages();
      review();
    });
  });
}

followPages();
redirected.listen(null, () => (dueHeat()?.match ?? "") !== summonedTo && review());
document.addEventListener("visibilitychange", review);
addEventListener("storage", ({ key }) => key === "skippy.heat" && review());
