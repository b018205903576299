// Dates and waits, written for people.

/** @param {string} day a UTC date, like `2026-12-25` */
export const dayName = (day) =>
  new Date(day).toLocaleDateString("en-GB", {
    weekday: "long",
    day: "numeric",
    month: "long",
    timeZone: "UTC",
  });

/** @param {number} at */
export const shortDate = (at) =>
  new Date(at).toLocaleDateString("en-GB", { day: "numeric", month: "short", year: "numeric" });

/**
 * `5 h 12 min`
 * @param {number} milliseconds
 */
export function wait(milliseconds) {
  const minutes = Math.max(1, Math.ceil(milliseconds / 60_000));
  return `${minutes >= 60 ? `${Math.floor(minutes / 60)} h ` : ""}${minutes % 60} min`;
}
