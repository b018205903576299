// Lays out a record (docs/log-format.md) for a replay. The server has written or verified it.

import { afterStep, deal, stepMoves, stepText } from "../rules/deal.js";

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

class Reader {
  /** @type {Unchecked} */
  #table = {};
  /** @type {Map<number, {run: Run, position: Position}>} */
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
    /** @type {Run} */
    const run = { standing, steps: [], pace: [[0, board.home]] };
    this.#seats.set(seat, { run, position: { board, gestures: [] } });
  };

  /** @type {(number: number, at: number, text: string) => void} */
  #step = (number, at, text) => {
    const seat = this.#seats.get(number);
    if (!seat) throw new Error("that player is not racing");
    const before = seat.position.board.home;
    seat.position = afterStep(this.#table.deal, seat.position, text);
    const [time, { home }] = [at - this.#table.start, seat.position.board];
    seat.run.steps.push([time, text]);
    if (home !== before) seat.run.pace.push([time, home]);
  };

  /** @type {(at: number, standings: Standing[]) => Omit<MatchRecord, "match" | "text">} */
  #finish = (at, standings) => {
    const { deal, settings, par, start } = this.#table;
    if (start === undefined || !standings.length) throw new Error("this race never started");
    const seats = new Map([...this.#seats.values()].map(({ run }) => [run.standing.player, run]));
    const runs = standings.map((standing) => {
      const run = seats.get(standing.player);
      if (!run) throw new Error("the standings name someone who never joined");
      return { ...run, standing: { ...run.standing, ...standing } };
    });
    return { deal, goal: settings.goal, par, duration: at - start, runs };
  };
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
  const moments = [{ at: 0, position: { board: deal.board, gestures: [] }, moves: 0 }];
  for (const [n, [at, text]] of run.steps.entries()) {
    const { position, moves } = moments[n];
    moments.push({
      at,
      position: afterStep(deal, position, text),
      moves: moves + stepMoves(text).length,
    });
  }
  laidOut.set(run, moments);
  return moments;
}
