// Lays out a record (docs/building/log.md) for a replay. The server has written or verified it.

import { recordText } from "../net/record";
import { afterStep, deal, stepMoves, stepText } from "../rules/deal";
import { t } from "../text/messages";

/**
 * Steps that reached the server together, as after an outage, share a millisecond. They are put
 * this many milliseconds apart, so that a replay can stop between them. As a power of two it is
 * subtracted exactly.
 */
export const INSTANT = 2 ** -16;

/** One player's game. */
export interface Run {
  standing: Standing;
  steps: Step[];
  /** When a replay shows the opening, and the position after each step. */
  times: number[];
  pace: Pace;
}

export interface MatchRecord {
  match: string;
  text: string;
  deal: Deal;
  rules: RaceRules;
  par: number | null;
  duration: number;
  teams?: Protocol.TeamRow[];
  /** In order of place. */
  runs: Run[];
}

/** A run after some of its steps. `moves` counts undone ones too. */
interface Moment {
  position: Position;
  moves: number;
}

/** A line of the record. */
type Line = ReturnType<JSON["parse"]>;

/** An event of a seat's as a step. Any other event changes no board. */
function stepOf({ type, moves, auto, gestures }: Line) {
  if (type === "moved") return stepText(moves, auto);
  if (type === "rewound") return `rewind ${gestures}`;
  return type === "undone" ? "undo" : type === "resigned" ? "resign" : null;
}

export function readRecord(text: string): MatchRecord {
  const [header, ...events]: Line[] = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const latest = (...types: string[]) => events.findLast(({ type }) => types.includes(type));
  const [start, finish] = [latest("started"), latest("finished")];
  if (!start || !finish?.standings.length) throw new Error(t("replay.neverStarted"));
  const { goal, rank_by = "time" } = latest("created", "settings_changed").settings;
  const dealt = deal(latest("created").seed);

  const bySeat = new Map<number, { kind: Who["kind"]; steps: Step[] }>();
  const byPlayer = new Map<string, number>();
  for (const event of events) {
    const step = stepOf(event);
    if (step) bySeat.get(event.seat)?.steps.push([event.at - start.at, step]);
    if (event.type !== "joined") continue;
    bySeat.set(event.seat, { kind: event.kind, steps: [] });
    byPlayer.set(event.player, event.seat);
  }

  const runs = finish.standings.map((result: Line) => {
    const { kind, steps = [] } = bySeat.get(byPlayer.get(result.player) ?? -1) ?? {};
    const standing = { ...result, kind, goal: result.goal ?? goal, penalty: result.penalty ?? 0 };
    return runOf(dealt, standing, steps);
  });
  return {
    match: header.match,
    text,
    deal: dealt,
    rules: { goal, rank_by },
    par: latest("created", "solved").par,
    duration: finish.at - start.at,
    teams: finish.teams?.length ? finish.teams : undefined,
    runs,
  };
}

function runOf(dealt: Deal, standing: Standing, steps: Step[]): Run {
  const times = [0, ...steps.map(([at]) => at)];
  for (let n = times.length - 2; n >= 0; n--) times[n] = Math.min(times[n], times[n + 1] - INSTANT);
  let position: Position = { board: dealt.board, gestures: [] };
  const pace: Pace = [[times[0], dealt.board.home]];
  for (const [n, [, text]] of steps.entries()) {
    const { home } = position.board;
    position = afterStep(dealt, position, text);
    if (position.board.home !== home) pace.push([times[n + 1], position.board.home]);
  }
  return { standing, steps, times, pace };
}

/** How many steps a run has made by a time. */
export const stepsBy = ({ times }: Run, at: number) =>
  Math.max(
    0,
    times.findLastIndex((time) => time <= at),
  );

const laidOut = new WeakMap<Run, Moment[]>();

/** A run's opening, then its position after each step. Made on demand: a large race has too many. */
export function momentsOf({ deal }: MatchRecord, run: Run): Moment[] {
  const known = laidOut.get(run);
  if (known) return known;
  const moments: Moment[] = [{ position: { board: deal.board, gestures: [] }, moves: 0 }];
  for (const [n, [, text]] of run.steps.entries()) {
    const { position, moves } = moments[n];
    moments.push({
      position: afterStep(deal, position, text),
      moves: moves + stepMoves(text).length,
    });
  }
  laidOut.set(run, moments);
  return moments;
}

/** The record of a match that this server stores. */
export const fetchRecord = async (match: string, closed: AbortSignal) =>
  readRecord(await recordText(match, closed));
