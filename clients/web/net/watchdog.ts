// Notices a node that is frozen or has lost its store, and whether another is ready.
// The socket is given up only then, so a slow link or an outage of the whole store changes nothing.

import { BASE } from "../base/address";
import { abortAfter, pause } from "../base/timers";

// The silence before a ping, the wait for its answer, and the old socket's last chance.
const QUIET = 1000;
const PATIENCE = 500;
const GRACE = 250;
const FIRST_TRY = 800;
const LONGEST_PAUSE = 3000;

async function someNodeIsReady(limit: number) {
  const signal = abortAfter(limit);
  const answer = await fetch(`${BASE}readyz`, { cache: "no-store", signal }).catch(() => null);
  return Boolean(answer?.ok);
}

/** Watches one socket, until it is stopped. */
export class Watchdog {
  #heardAt = performance.now();
  #stopped = false;

  /** `ping` sends a ping if the page has any use for an answer, and says whether it did. */
  constructor(private ping: () => boolean) {}

  heard(frame: { code?: string; cut_off?: boolean }) {
    if (!frame.cut_off && frame.code !== "unavailable") this.#heardAt = performance.now();
  }

  stop() {
    this.#stopped = true;
  }

  /** Resolves once the socket should be replaced, or the watch is stopped. */
  async failed() {
    while (!this.#stopped) {
      const heardAt = this.#heardAt;
      const silent = () => this.#heardAt === heardAt && !this.#stopped;
      await pause(Math.max(GRACE, heardAt + QUIET - performance.now()));
      if (!silent()) continue;
      if (this.ping()) await pause(PATIENCE);
      else this.heard({});
      for (let tries = 0; silent(); tries++) {
        const ready = await someNodeIsReady(FIRST_TRY * (1 + Math.min(tries, 10)));
        this.ping();
        await pause(ready ? GRACE : Math.min(100 * tries ** 2, LONGEST_PAUSE));
        if (ready && silent()) return;
      }
    }
  }
}
