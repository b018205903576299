// The time of component tests. It stands still while anything runs, and then jumps to the next
// timer. So a test never waits, and does the same thing however slow the machine is.

import { after } from "node:test";

interface Timer {
  due: number;
  tick: () => void;
  period?: number;
}

const START = Date.UTC(2026, 5, 17, 12);
const timers = new Map<number, Timer>();
let [elapsed, lastId, isRunning] = [0, 0, true];

function add(tick: () => void, wait: number, period?: number) {
  timers.set(++lastId, { due: elapsed + Math.max(1, Math.ceil(wait) || 0), tick, period });
  return lastId;
}

const clear = (id: number) => timers.delete(id);

/** Fire the earliest timer. Node settles all promises before it comes here again. */
function advance() {
  if (!isRunning) return;
  setImmediate(advance);
  const [earliest] = [...timers].sort(([, a], [, b]) => a.due - b.due);
  if (!earliest) return;
  const [id, timer] = earliest;
  elapsed = timer.due;
  if (timer.period) timer.due += timer.period;
  else clear(id);
  timer.tick();
}

Object.assign(globalThis, {
  setTimeout: (tick: () => void, wait = 0) => add(tick, wait),
  setInterval: (tick: () => void, period: number) => add(tick, period, period),
  clearTimeout: clear,
  clearInterval: clear,
});
Date.now = () => START + elapsed;
performance.now = () => elapsed;
// The client waits for a random time before it connects again.
Math.random = () => 0.5;

setImmediate(advance);
// The client's timers never end, so they must not keep Node running once the tests have.
after(() => {
  isRunning = false;
});
