// The chart of a player's rating, on the profile.

import { svg } from "../ui/dom.js";

const [WIDTH, HEIGHT] = [400, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [38, WIDTH - 8, 10, HEIGHT - 10];
const ROUND_TO = 50;

/**
 * The rating after each race. Races are evenly spaced, since people play in bursts.
 * @param {number[]} ratings two or more
 */
export function ratingChart(ratings) {
  const low = Math.floor(Math.min(...ratings) / ROUND_TO) * ROUND_TO;
  const high = Math.floor(Math.max(...ratings) / ROUND_TO + 1) * ROUND_TO;
  /** @param {number} rating */
  const y = (rating) => BOTTOM - ((rating - low) / (high - low)) * (BOTTOM - TOP);
  const step = (RIGHT - LEFT) / (ratings.length - 1);
  const line = `M${ratings.map((rating, i) => `${LEFT + i * step} ${y(rating)}`).join("L")}`;
  const last = ratings[ratings.length - 1];
  return svg(
    "svg",
    {
      class: "rating-chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `From ${ratings[0]} to ${last} over ${ratings.length} rated races`,
    },
    ...[low, (low + high) / 2, high].flatMap((rating) => [
      svg("path", { class: "level", d: `M${LEFT} ${y(rating)}H${RIGHT}` }),
      svg("text", { x: LEFT - 6, y: y(rating) + 4 }, rating),
    ]),
    svg("path", { class: "area", d: `${line}V${BOTTOM}H${LEFT}` }),
    svg("path", { class: "trend", d: line }),
    svg("circle", { cx: RIGHT, cy: y(last), r: 4 }),
  );
}
