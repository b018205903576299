// Lays out a record (docs/log-format.md) for a replay. The server has written or verified it.

import { afterStep, deal, stepMoves, stepText } from "../rules/deal.js";

// In milliseconds. A power of two, so that taking it from a time is exact.
const INSTANT = 2 ** -16;

/**
 * @param {string} text
 * @returns {MatchRecord}
 */
export function readRecord(text) {
  const [header, ...events] = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const reader = new Reader();
  const record = events.map((event) => reader.take(event)).at(-1);
  if (!record) throw new Error("the record is cut off: it ends before the match does");
  return { ...record, match: header.match, text };
}

/**
 * A line of the record, or what is gathered from several.
 * @typedef {ReturnType<JSON["parse"]>} Unchecked
 */

/**
 * A player so far. `homes` has the cards home at the start, and after each step.
 * @typedef {{standing: Standing, steps: Step[], homes: number[], position: Position}} Seated
 */

class Reader {
  /** @type {Unchecked} */
  #table = {};
  /** @type {Map<number, Seated>} */
  #seats = new Map();

  /**
   * Take one event in. The last gives the record.
   * @param {Unchecked} event
   */
  take({ type, at, seat, ...fields }) {
    const table = this.#table;
    if (type === "created") Object.assign(table, fields, { deal: deal(fields.seed) });
    else if (type === "solved" || type === "settings_changed") Object.assign(table, fields);
    else if (type === "started") table.start = at;
    else if (type === "joined") this.#join(seat, fields);
    else if (type === "left" && table.start === undefined) this.#seats.delete(seat);
    else if (type === "moved") this.#step(seat, at, stepText(fields.moves, fields.auto));
    else if (type === "undone") this.#step(seat, at, "undo");
    else if (type === "resigned") this.#step(seat, at, "resign");
    return type === "finished"
      ? { ...this.#finish(at, fields.standings), teams: fields.teams }
      : null;
  }

  /** @type {(seat: number, who: Unchecked) => void} */
  #join = (seat, { player, kind }) => {
    const { board } = this.#table.deal;
    const standing = /** @type {Standing} */ ({ player, kind });
    const position = { board, gestures: [] };
    this.#seats.set(seat, { standing, steps: [], homes: [board.home], position });
  };

  /** @type {(number: number, at: number, text: string) => void} */
  #step = (number, at, text) => {
    const seat = this.#seats.get(number);
    if (!seat) throw new Error("that player is not racing");
    seat.position = afterStep(this.#table.deal, seat.position, text);
    seat.steps.push([at - this.#table.start, text]);
    seat.homes.push(seat.position.board.home);
  };

  /** @type {(at: number, standings: Standing[]) => Omit<MatchRecord, "match" | "text">} */
  #finish = (at, standings) => {
    const { deal, settings, par, start } = this.#table;
    if (start === undefined || !standings.length) throw new Error("this race never started");
    const seats = new Map([...this.#seats.values()].map((seat) => [seat.standing.player, seat]));
    const runs = standings.map((standing) => {
      const seat = seats.get(standing.player);
      if (!seat) throw new Error("the standings name someone who never joined");
      return runOf(seat, standing);
    });
    return { deal, goal: settings.goal, par, duration: at - start, runs };
  };
}

/** @type {(seat: Seated, result: Standing) => Run} */
function runOf({ standing, steps, homes }, result) {
  // Steps that reached the server together, as after an outage, share a millisecond. Each gets an
  // instant of its own, so that a replay can stop between them.
  const times = [0, ...steps.map(([at]) => at)];
  for (let n = times.length - 2; n > 0; n--)
    times[n] = Math.max(0, Math.min(times[n], times[n + 1] - INSTANT));
  /** @type {Pace} */
  const pace = [];
  for (const [n, home] of homes.entries()) if (home !== homes[n - 1]) pace.push([times[n], home]);
  return { standing: { ...standing, ...result }, steps, times, pace };
}

/** @type {WeakMap<Run, Moment[]>} */
const laidOut = new WeakMap();

/**
 * A run's opening, then its position after each step. Made on demand: a large race has too many.
 * @type {(record: MatchRecord, run: Run) => Moment[]}
 */
export function momentsOf({ deal }, run) {
  const known = laidOut.get(run);
  if (known) return known;
  /** @type {Moment[]} */
  const moments = [{ position: { board: deal.board, gestures: [] }, moves: 0 }];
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
