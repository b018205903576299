// Saves values in this browser. Where storage is blocked, they last as long as the page.

const unsaved = new Map();

/** @type {<T>(key: string, fallback: T) => T} */
export function recall(key, fallback) {
  if (unsaved.has(key)) return unsaved.get(key) ?? fallback;
  try {
    return JSON.parse(localStorage.getItem(`skippy.${key}`) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @type {(key: string, value: unknown) => void} */
export function remember(key, value) {
  try {
    localStorage.setItem(`skippy.${key}`, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}

/**
 * Whether what was remembered under this key will outlast the page.
 * @param {string} key
 */
export const isSaved = (key) => !unsaved.has(key);

export const randomKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
