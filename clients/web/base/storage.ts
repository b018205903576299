// Saves values in this browser. Where storage is blocked, they last as long as the page.
// A component that recalls a value is drawn again when any tab changes it.

import { batch, type Signal, signal } from "@preact/signals";

const PREFIX = "skippy.";
const unsaved = new Map<string, unknown>();
const revisions = new Map<string, Signal<number>>();
const anyRevision = signal(0);

function revisionOf(key: string) {
  const revision = revisions.get(key) ?? signal(0);
  revisions.set(key, revision);
  return revision;
}

function changed(...keys: string[]) {
  batch(() => {
    for (const revision of [anyRevision, ...keys.map(revisionOf)])
      revision.value = revision.peek() + 1;
  });
}

addEventListener("storage", ({ key }) => {
  if (key === null) changed(...revisions.keys());
  else if (key.startsWith(PREFIX)) changed(key.slice(PREFIX.length));
});

export function recall<T>(key: string, fallback: T): T {
  revisionOf(key).value;
  if (unsaved.has(key)) return (unsaved.get(key) as T) ?? fallback;
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** Save a value, or with null remove it. */
export function remember(key: string, value: unknown) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  changed(key);
}

/** The keys that begin like this. Some may have lost their value. */
export function keysUnder(start: string): string[] {
  anyRevision.value;
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage))
      if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
  } catch {
    // Storage is blocked.
  }
  return [...keys].filter((key) => key.startsWith(start));
}

/** Whether what was remembered under this key will outlast the page. */
export const isSaved = (key: string) => !unsaved.has(key);

export const randomKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
