// Repeating and waiting.

export const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];

/** Call `tick` now, and then again and again until `closed` aborts. */
export function every(milliseconds: number, closed: AbortSignal, tick: () => void) {
  if (closed.aborted) return;
  const timer = setInterval(tick, milliseconds);
  closed.addEventListener("abort", () => clearInterval(timer));
  tick();
}

export const pause = (milliseconds: number) =>
  new Promise<void>((done) => setTimeout(done, milliseconds));

/** A time limit for `fetch`. Safari 15 has none of its own. */
export function abortAfter(milliseconds: number) {
  const limit = new AbortController();
  setTimeout(() => limit.abort(), milliseconds);
  return limit.signal;
}
