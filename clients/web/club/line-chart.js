// The profile's charts: of the rating, and of the trend.

import { svg } from "../legacy/dom.js";

const [WIDTH, HEIGHT] = [400, 150];
const [LEFT, RIGHT, TOP, BOTTOM] = [38, WIDTH - 8, 10, HEIGHT - 10];

/**
 * A figure for each race. Races are evenly spaced, since people play in bursts.
 * @param {number[]} values two or more
 * @param {string} races what they are, for a screen reader
 * @param {number} roundTo the scale's ends are multiples of this
 * @param {(value: number) => string} [text]
 */
export function lineChart(values, races, roundTo, text = String) {
  const low = Math.floor(Math.min(...values) / roundTo) * roundTo;
  const high = Math.floor(Math.max(...values) / roundTo + 1) * roundTo;
  /** @param {number} value */
  const y = (value) => BOTTOM - ((value - low) / (high - low)) * (BOTTOM - TOP);
  const step = (RIGHT - LEFT) / (values.length - 1);
  const line = `M${values.map((value, i) => `${LEFT + i * step} ${y(value)}`).join("L")}`;
  const last = values[values.length - 1];
  return svg(
    "svg",
    {
      class: "rating-chart",
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `From ${text(values[0])} to ${text(last)} over ${values.length} ${races}`,
    },
    ...[low, (low + high) / 2, high].flatMap((value) => [
      svg("path", { class: "level", d: `M${LEFT} ${y(value)}H${RIGHT}` }),
      svg("text", { x: LEFT - 6, y: y(value) + 4 }, text(value)),
    ]),
    svg("path", { class: "area", d: `${line}V${BOTTOM}H${LEFT}` }),
    svg("path", { class: "trend", d: line }),
    svg("circle", { cx: RIGHT, cy: y(last), r: 4 }),
  );
}
