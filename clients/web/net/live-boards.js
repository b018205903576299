// The boards that a spectator follows, kept exact by the server's pushes.

import { BARE, fromJson, play } from "../rules/board.js";

/** @import { Match } from "./match.js" */

// Pushes have every row of a field up to this size, and else the leaders and the followed.
export const [WHOLE_FIELD, LEADERS] = [48, 24];

export class LiveBoards {
  /** The followed players. @type {Map<string, Protocol.Player>} */
  rows = new Map();
  /** Their ids in order of joining, with gaps. @type {string[]} */
  #order = [];
  /** @type {Record<string, Board>} */
  #boards = {};
  /** @type {Record<string, Pace>} */
  #history = {};
  #opening = BARE;
  #asked = "";
  #busy = false;

  /**
   * @param {Match} match
   * @param {AbortSignal} signal
   */
  constructor(match, signal) {
    this.match = match;
    match.listen(signal, (event) => {
      if (event.type === "watched") this.#take(event.reply, event.offset);
      else if (event.type === "started") this.#opening = fromJson(event.board);
      else if (event.type === "moved") for (const action of event.actions) this.#apply(action);
      for (const row of match.state.players)
        if (this.rows.has(row.player)) this.rows.set(row.player, row);
    });
  }

  /** @param {string} player */
  boardOf(player) {
    return this.#boards[player] ?? this.#opening;
  }

  /** @param {string} player */
  paceOf(player) {
    return this.#history[player] ?? [];
  }

  /** @type {(offset: number, size: number) => Protocol.Player[]} */
  rowsFrom = (offset, size) =>
    this.#order.slice(offset, offset + size).flatMap((player) => this.rows.get(player) ?? []);

  /**
   * Follow a page of players, and one more if given. Asks only when that changes what is sent.
   * @param {number} offset
   * @param {number} size
   * @param {string | null} [extra]
   */
  async want(offset, size, extra) {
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
    this.match.refresh();
  }

  /**
   * @param {Reply<"watch">} reply
   * @param {number} [offset]
   */
  #take({ opening, boards, followed, history }, offset) {
    if (opening) this.#opening = fromJson(opening);
    this.#boards = {};
    for (const player in boards) this.#boards[player] = fromJson(boards[player]);
    this.#history = history;
    this.rows = new Map(followed.map((row) => [row.player, row]));
    if (offset !== undefined) this.#order = [...Array(offset), ...this.rows.keys()];
  }

  /** @param {Protocol.Action} action */
  #apply({ player, at, moves, drawn, board }) {
    if (!this.rows.has(player)) return;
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
