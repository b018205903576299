// Repeating and waiting.

/** @type {(milliseconds: number, signal: AbortSignal, tick: () => void) => void} */
export function every(milliseconds, signal, tick) {
  if (signal.aborted) return;
  const timer = setInterval(tick, milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
}

/** @type {(milliseconds: number) => Promise<void>} */
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
