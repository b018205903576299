// Ranks players at any moment of a replay. Finishers keep the order that the server gave them. The
// others follow by the share of their goal that is home, and then by who got there first.

import { shareOfGoal } from "../race/goals";
import type { MatchRecord, Run } from "./record";

interface Score {
  run: Run;
  home: number;
  share: number;
  since: number;
}

function scoreAt(run: Run, at: number): Score {
  const { pace, standing } = run;
  const [, home] = pace.findLast(([time]) => time <= at) ?? pace[0];
  const [since] = pace.find(([, reached]) => reached >= home) ?? pace[0];
  return { run, home, share: shareOfGoal({ home, goal: standing.goal }), since };
}

function compare(a: Score, b: Score) {
  if (a.share === 1 && b.share === 1) return a.run.standing.place - b.run.standing.place;
  return b.share - a.share || a.since - b.since;
}

/** Each player's standing at a time, in order. Its `moves` are those of the whole game. */
export function standingsAt({ runs, duration }: MatchRecord, at: number): Standing[] {
  if (at >= duration) return runs.map(({ standing }) => standing);
  const scores = runs.map((run) => scoreAt(run, at)).sort(compare);
  return scores.map(({ run: { standing, steps }, home }, index) => {
    const isDone = standing.status !== "timed_out" && at >= (steps.at(-1)?.[0] ?? duration);
    const then = { ...standing, home, place: index + 1 };
    return isDone ? then : { ...then, status: "racing", ended: null, time: null, penalty: 0 };
  });
}

export function leadChanges({ runs }: MatchRecord): LeadChange[] {
  if (runs.length < 2) return [];
  const points = runs.flatMap((run) => run.pace.slice(1).map(([at, home]) => ({ run, at, home })));
  const changes: LeadChange[] = [];
  let leader: Run | undefined;
  let lead = 0;
  for (const { run, at, home } of points.sort((a, b) => a.at - b.at)) {
    const share = shareOfGoal({ home, goal: run.standing.goal });
    if (run === leader && share >= lead) lead = share;
    else if (run === leader || share >= lead) {
      // Only a leader who falls back can be passed by just anyone.
      const rivals: Run[] = leader && run !== leader ? [leader, run] : runs;
      const [best] = rivals.map((rival) => scoreAt(rival, at)).sort(compare);
      const { player } = best.run.standing;
      if (best.run !== leader) changes.push({ at, player, share: best.share });
      [leader, lead] = [best.run, best.share];
    }
  }
  return changes;
}
