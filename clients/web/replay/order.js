// Ranks players at any moment of a replay: by cards home, and then by who got there first.

/**
 * The runs in their order at a time, each with its standing then.
 * @type {(record: MatchRecord, at: number) => Standing[]}
 */
export function standingsAt({ runs, goal, duration }, at) {
  if (at >= duration) return runs.map(({ standing }) => standing);
  const scored = runs.map((run) => ({ run, ...scoreAt(run, at, goal) }));
  return scored.sort(compare).map(({ run: { standing, steps }, home }, index) => {
    const over = standing.status !== "timed_out" && at >= (steps.at(-1)?.[0] ?? duration);
    const now = { ...standing, home, place: index + 1 };
    return over ? now : { ...now, status: "racing", ended: null };
  });
}

/** @typedef {{home: number, since: number}} Score */

/** @type {(run: Run, at: number, goal: number) => Score} */
function scoreAt({ pace }, at, goal) {
  const [, home] = pace.findLast(([time]) => time <= at) ?? pace[0];
  const [since] = pace.find(([, reached]) => reached >= home) ?? pace[0];
  return { home: Math.min(home, goal), since };
}

/** @type {(a: Score, b: Score) => number} */
const compare = (a, b) => b.home - a.home || a.since - b.since;

/** @type {(record: MatchRecord) => LeadChange[]} */
export function leadChanges({ runs, goal }) {
  if (runs.length < 2) return [];
  const points = runs.flatMap((run) => run.pace.slice(1).map(([at, home]) => ({ run, at, home })));
  /** @type {LeadChange[]} */
  const changes = [];
  /** @type {Run | undefined} */
  let leader;
  let lead = 0;
  for (const { run, at, home } of points.sort((a, b) => a.at - b.at)) {
    if (run === leader && home >= lead) lead = home;
    else if (run === leader || home >= lead) {
      const rivals = leader && run !== leader ? [leader, run] : runs;
      const [best] = rivals.map((rival) => ({ rival, ...scoreAt(rival, at, goal) })).sort(compare);
      if (best.rival !== leader)
        changes.push({ at, player: best.rival.standing.player, home: best.home });
      [leader, lead] = [best.rival, best.home];
    }
  }
  return changes;
}
