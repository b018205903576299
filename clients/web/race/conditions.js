// Tells a racer of lag.

import { every } from "../base/timers.js";
import { h, setText } from "../legacy/dom.js";
import { server } from "../net/connection.js";

/** @import { Match } from "../legacy/match.js" */

const SLOW = 1000;

/** @type {(match: Match, signal: AbortSignal) => void} */
export function warnOfLag(match, signal) {
  // The figure keeps changing, which a screen reader should not read out each time.
  const figure = h("span", { "aria-hidden": "true" });
  const warning = h("p", { class: "notice lag", role: "status" }, "Slow connection", figure);
  signal.addEventListener("abort", () => warning.remove());
  every(250, signal, () => {
    const lag = server.online ? (match.seat?.lag ?? 0) : 0;
    if (lag < SLOW) return warning.remove();
    setText(figure, `: ${Math.round(lag / 1000)} s`);
    if (!warning.isConnected) document.body.append(warning);
  });
}
