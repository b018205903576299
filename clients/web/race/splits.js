// Split times: how a racer stands at 26, 52 and 78 cards home, and everyone's after the race.

import { fill, h } from "../legacy/dom.js";
import { clock } from "../legacy/format.js";
import { server } from "../net/connection.js";

/** @import { Match } from "../legacy/match.js" */

const MARKS = [26, 52, 78];
const SHOWN_FOR = 7000;

/** @param {number} gap milliseconds */
export const gapText = (gap) =>
  Math.abs(gap) < 60_000 ? `${(Math.abs(gap) / 1000).toFixed(1)} s` : clock(Math.abs(gap));

/** @type {(gap: number, whom: Child) => HTMLElement} */
const against = (gap, whom) =>
  h("span", gap > 0 ? "behind" : "ahead", gapText(gap), gap > 0 ? " behind " : " ahead of ", whom);

/**
 * The player's latest split, against the best-placed rival who has got as far, and their own best.
 * @type {(splits: Reply<"splits">) => Child[]}
 */
function standing({ marks, players, best }) {
  const times = players.find(({ player }) => player === server.player)?.times ?? [];
  const mark = times.length - 1;
  if (mark < 0) return [];
  const rivals = players.filter(({ player }) => player !== server.player);
  const rival = rivals.find((one) => one.times.length > mark);
  return [
    h("b", "", `${marks[mark]} home in ${clock(times[mark])}`),
    rival
      ? against(times[mark] - rival.times[mark], h("bdi", "", rival.name))
      : rivals.length > 0 && h("span", "ahead", "first there"),
    mark < best.length && against(times[mark] - best[mark], "your best"),
  ];
}

/**
 * A line over the table that shows for a moment at each mark, and takes no clicks.
 * @type {(match: Match, signal: AbortSignal) => HTMLElement}
 */
export function splitNotice(match, signal) {
  const element = h("p", { class: "notice split", role: "status" });
  const marksPassed = () => MARKS.filter((mark) => mark <= (match.you?.home ?? 0)).length;
  let passed = marksPassed();
  let timer = 0;
  match.listen(signal, async () => {
    if (marksPassed() <= passed) return;
    passed = marksPassed();
    // A split that doesn't arrive is not worth an error in the middle of a race.
    const splits = await match.ask("splits").catch(() => null);
    if (!splits) return;
    fill(element, ...standing(splits));
    clearTimeout(timer);
    timer = setTimeout(() => fill(element), SHOWN_FOR);
  });
  return element;
}
