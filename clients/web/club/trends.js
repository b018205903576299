// The profile's trend: the time, and the moves over par, of a player's latest finishes.

import { panel } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { clock } from "../legacy/format.js";
import { lineChart } from "./line-chart.js";

/**
 * Only races to the latest finish's goal, since others don't compare. It takes two.
 * @param {Protocol.Finish[]} trend
 */
export function trendPanel(trend) {
  const goal = trend.at(-1)?.goal;
  const finishes = trend.filter((finish) => finish.goal === goal);
  if (finishes.length < 2) return null;
  const times = finishes.map(({ time }) => time);
  const overPar = finishes.flatMap(({ moves, par }) => (par === null ? [] : [moves - par]));
  /** @param {number} moves */
  const signed = (moves) => (moves > 0 ? `+${moves}` : `${moves}`);
  return panel(
    goal === 104 ? "Trend" : `Trend in sprints to ${goal}`,
    h("p", "muted", "Time"),
    lineChart(times, "finishes", 30_000, clock),
    overPar.length > 1 && h("p", "muted", "Moves over par"),
    overPar.length > 1 && lineChart(overPar, "finishes", 10, signed),
  );
}
