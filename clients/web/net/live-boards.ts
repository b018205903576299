// The boards that a spectator follows, kept exact by the server's pushes.
// A component that reads them follows their changes.

import { signal } from "@preact/signals";
import { pause } from "../base/timers";
import { BARE, fromJson, play } from "../rules/board";
import { server } from "./connection";
import type { Match } from "./match";
import { isPassing } from "./refusal";

// Pushes have every row of a field up to this size, and else the leaders and the followed.
export const [WHOLE_FIELD, LEADERS] = [48, 24];
const RETRY_AFTER = 1000;

type Wanted = { offset: number } | { follow: string[] };

/** A followed player's game, as far as it has been shown. */
interface Shown {
  board: Board;
  moves: number;
  pace: Pace;
}

export class LiveBoards {
  #rows = new Map<string, Protocol.Player>();
  /** The followed players' ids in order of joining, with gaps. */
  #order: string[] = [];
  #games = new Map<string, Shown>();
  #opening = BARE;
  /** Which boards the server is sending. */
  #sent = "";
  #asking: Promise<unknown> = Promise.resolve();
  #revision = signal(0);

  constructor(
    readonly match: Match,
    closed: AbortSignal,
  ) {
    match.events.listen(closed, (event) => {
      if (event.type === "watched") this.#take(event.reply, event.offset);
      else if (event.type === "started") this.#opening = fromJson(event.board);
      else if (event.type === "moved") for (const action of event.actions) this.#apply(action);
      for (const row of match.state.players)
        if (this.#rows.has(row.player)) this.#rows.set(row.player, row);
      this.#revision.value++;
    });
  }

  /** The followed players. */
  get rows() {
    this.#revision.value;
    return this.#rows;
  }

  rowsFrom(offset: number, size: number): Protocol.Player[] {
    const { rows } = this;
    return this.#order.slice(offset, offset + size).flatMap((player) => rows.get(player) ?? []);
  }

  paceOf(player: string) {
    this.#revision.value;
    return this.#gameOf(player).pace;
  }

  /** A followed player's board, with a row of the same moment. */
  exhibitOf(player: string) {
    const row = this.rows.get(player);
    if (!row) return null;
    const { board, moves } = this.#gameOf(player);
    // Under a delay, a racer who is done gets their own result at once, and their board late.
    if (row.home === board.home && row.moves === moves) return { row, board };
    const racing = { status: "racing", ended: null, time: null, penalty: 0 } as const;
    return { row: { ...row, ...racing, home: board.home, moves }, board };
  }

  /** Milliseconds since the start, as late as the boards are. Negative before it. */
  elapsed(now = server.now()) {
    const { settings, starts_at, ends_at } = this.match.state;
    const shown = Math.min(now - settings.spectator_delay * 1000, ends_at ?? Infinity);
    return shown - (starts_at ?? shown);
  }

  /**
   * Have these boards sent, unless they are already. It waits for any earlier request, and tries
   * through an outage until `closed` aborts. A page is asked for again when players join it.
   */
  want(wanted: Wanted, closed: AbortSignal, size = Infinity) {
    const ask = async () => {
      const { match } = this;
      while (!closed.aborted && match.watching) {
        const end = "offset" in wanted && Math.min(wanted.offset + size, match.state.total);
        const key = JSON.stringify([wanted, end]);
        // Asking again after a skip to the finish would bring the delay back.
        if (key === this.#sent || match.state.phase === "finished") return;
        try {
          await match.watch({ ...wanted, unseen: match.watching.unseen });
          this.#sent = key;
        } catch (error) {
          if (!isPassing(error)) throw error;
          await pause(RETRY_AFTER);
        }
      }
    };
    const asked = this.#asking.then(ask);
    this.#asking = asked.catch(() => {});
    return asked;
  }

  /** Have a page of boards sent, and one more player's if given. */
  async follow(offset: number, size: number, extra: string | null, closed: AbortSignal) {
    const page = () => this.#order.slice(offset, offset + size).filter(Boolean);
    const isKnown = page().length === Math.min(size, this.match.state.total - offset);
    if (!isKnown || !extra || page().includes(extra)) await this.want({ offset }, closed, size);
    if (extra && !page().includes(extra)) await this.want({ follow: [...page(), extra] }, closed);
  }

  #gameOf(player: string): Shown {
    return this.#games.get(player) ?? { board: this.#opening, moves: 0, pace: [] };
  }

  #take({ opening, boards, followed, history }: Reply<"watch">, offset?: number) {
    if (opening) this.#opening = fromJson(opening);
    this.#games.clear();
    for (const { player, moves } of followed)
      if (boards[player])
        this.#games.set(player, { board: fromJson(boards[player]), moves, pace: history[player] });
    this.#rows = new Map(followed.map((row) => [row.player, row]));
    if (offset !== undefined) this.#order = [...Array(offset), ...this.#rows.keys()];
  }

  #apply({ player, at, moves = [], drawn, board: restored }: Protocol.Action) {
    if (!this.#rows.has(player)) return;
    const before = this.#gameOf(player);
    const from = restored ? fromJson(restored) : before.board;
    const board = moves.reduce((last, move) => play(last, move, drawn), from);
    const point: Pace[0] = [at - (this.match.state.starts_at ?? 0), board.home];
    const pace = board.home === before.board.home ? before.pace : [...before.pace, point];
    this.#games.set(player, { board, moves: before.moves + moves.length, pace });
  }
}
