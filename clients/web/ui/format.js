// Times, places, counts and errors, as text for the page.

/**
 * `4:07`, or `1:04:07`.
 * @param {number} milliseconds
 */
export function clock(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  /** @param {number} part */
  const two = (part) => `${part}`.padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

/** @param {number} place */
export const ordinal = (place) =>
  place + ((Math.floor(place / 10) % 10 !== 1 && ["", "st", "nd", "rd"][place % 10]) || "th");

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @param {string} text */
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(moves: number, par: number) => string} */
export const againstPar = (moves, par) =>
  moves === par ? "par" : `${Math.abs(moves - par)} ${moves > par ? "over" : "under"} par`;

/**
 * Whether an `import()` failed. The browser may remember that, and then only a reload gets the file.
 * @param {unknown} error
 */
export const isLoadFailure = (error) =>
  error instanceof TypeError && /imported module|module script/.test(error.message);

/** @param {unknown} error */
export function explain(error) {
  if (isLoadFailure(error)) return "A part of this page did not arrive, so it needs a reload";
  return capitalised(error instanceof Error ? error.message : `${error}`);
}
