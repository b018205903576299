// Times, places, counts and errors, as text for the page.

export { clock } from "../text/format.js";

/** @param {number} place */
export const ordinal = (place) =>
  place + ((Math.floor(place / 10) % 10 !== 1 && ["", "st", "nd", "rd"][place % 10]) || "th");

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** @type {(moves: number, par: number) => string} */
export const againstPar = (moves, par) =>
  moves === par ? "par" : `${Math.abs(moves - par)} ${moves > par ? "over" : "under"} par`;

export { explain } from "../text/sentences.js";
