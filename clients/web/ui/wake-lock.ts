// Keeps the screen on. Browsers allow that only on HTTPS and on loopback.

import { useWork } from "../base/lifetime";

export function useWakeLock() {
  useWork((signal) => {
    let held: WakeLockSentinel | null | undefined;
    let asking = false;
    async function hold() {
      if (asking || document.hidden || (held && !held.released)) return;
      asking = true;
      // A device that is saving power refuses, and the race goes on regardless.
      held = await navigator.wakeLock?.request("screen").catch(() => null);
      asking = false;
      if (signal.aborted) held?.release();
    }
    signal.addEventListener("abort", () => held?.release());
    // The browser drops the lock whenever the page is hidden, and Safari grants it only on a tap.
    for (const type of ["visibilitychange", "pointerup", "click", "keydown"])
      document.addEventListener(type, hold, { signal });
    hold();
  }, []);
}
