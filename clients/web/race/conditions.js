// What a racer needs of the device and the network: a screen that stays on, and word of lag.

import { every } from "../base/timers.js";
import { server } from "../net/connection.js";
import { h, setText } from "../ui/dom.js";

/** @import { Match } from "../net/match.js" */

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

/**
 * Keep the screen on until `signal` aborts. Browsers allow it only on HTTPS and on localhost.
 * @param {AbortSignal} signal
 */
export function keepAwake(signal) {
  async function lock() {
    // A hidden page, or a device that is saving power, refuses; the race goes on regardless.
    const held = await navigator.wakeLock?.request("screen").catch(() => null);
    if (signal.aborted) held?.release();
    else signal.addEventListener("abort", () => held?.release());
  }
  // The browser drops the lock whenever the page is hidden.
  document.addEventListener("visibilitychange", () => document.hidden || lock(), { signal });
  lock();
}
