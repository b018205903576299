// The boards that a spectator follows, kept exact by the server's pushes.
// A component that reads them follows their changes.

import { signal } from "@preact/signals";
import { BARE, fromJson, play } from "../rules/board";

import type { Match } from "./match";

// Pushes have every row of a field up to this size, and else the leaders and the followed.
export const [WHOLE_FIELD, LEADERS] = [48, 24];

export class LiveBoards {
  #rows: Map<string, Protocol.Player> = new Map();
  /** The followed players' ids in order of joining, with gaps. */
  #order: string[] = [];
  #boards: Record<string, Board> = {};
  #history: Record<string, Pace> = {};
  #opening = BARE;
  #asked = "";
  #busy = false;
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

  boardOf(player: string) {
    this.#revision.value;
    return this.#boards[player] ?? this.#opening;
  }

  paceOf(player: string) {
    this.#revision.value;
    return this.#history[player] ?? [];
  }

  rowsFrom = (offset: number, size: number): Protocol.Player[] => {
    const { rows } = this;
    return this.#order.slice(offset, offset + size).flatMap((player) => rows.get(player) ?? []);
  };

  /** Follow a page of players, and one more if given. Asks only when that changes what is sent. */
  async want(offset: number, size: number, extra?: string | null) {
    const page = `${offset}-${Math.min(offset + size, this.match.state.total)}`;
    const outsider = extra && !this.#order.slice(offset, offset + size).includes(extra);
    const key = outsider && this.#asked.startsWith(`${page} `) ? `${page} ${extra}` : `${page} `;
    if (key === this.#asked || this.#busy) return;
    this.#asked = key;
    const follow = [...this.#order.slice(offset, offset + size), extra].filter(
      (player) => typeof player === "string",
    );
    this.#busy = true;
    try {
      await this.match.watch(key === `${page} ` ? { offset } : { follow });
    } finally {
      this.#busy = false;
    }
    this.match.events.tell({ type: "changed" });
  }

  #take({ opening, boards, followed, history }: Reply<"watch">, offset?: number) {
    if (opening) this.#opening = fromJson(opening);
    this.#boards = {};
    for (const player in boards) this.#boards[player] = fromJson(boards[player]);
    this.#history = history;
    this.#rows = new Map(followed.map((row) => [row.player, row]));
    if (offset !== undefined) this.#order = [...Array(offset), ...this.#rows.keys()];
  }

  #apply({ player, at, moves, drawn, board }: Protocol.Action) {
    if (!this.#rows.has(player)) return;
    const before = this.boardOf(player);
    let after = board ? fromJson(board) : before;
    for (const move of moves ?? []) after = play(after, move, drawn ?? undefined);
    this.#boards[player] = after;
    if (after.home === before.home) return;
    this.#history[player] = [
      ...this.paceOf(player),
      [at - (this.match.state.starts_at ?? 0), after.home],
    ];
  }
}
