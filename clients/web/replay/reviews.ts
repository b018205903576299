// Asks the solver for a record's reviews, and keeps them for as long as the replay is open.

import { signal } from "@preact/signals";
import type { Loading } from "../base/lifetime";
import { server } from "../net/connection";
import { reviewOfFile } from "./file";
import type { MatchRecord } from "./record";

const PATIENCE = 60_000;

export class Reviews {
  #loading = signal<Loading<Protocol.RaceReview>>({});
  #isAsking = false;

  constructor(
    readonly record: MatchRecord,
    readonly isStored: boolean,
  ) {}

  get loading() {
    return this.#loading.value;
  }

  /** Ask for everyone's figures, unless they are here or on their way. It never rejects. */
  async load() {
    if (this.#isAsking || this.#loading.peek().value) return;
    [this.#isAsking, this.#loading.value] = [true, {}];
    this.#loading.value = await this.#ask().then(
      (value) => ({ value }),
      (error) => ({ error }),
    );
    this.#isAsking = false;
    // In a large field only the first few are coached unasked. If this fails, a button is left.
    const own = this.loading.value?.players.find(({ player }) => player === server.player);
    if (own && !own.coaching) this.coach(own.player).catch(() => {});
  }

  /** Have the solver search one player's game. */
  async coach(player: string) {
    const found = (await this.#ask(player)).players.find((each) => each.player === player);
    const { value } = this.loading;
    if (!found || !value) return;
    const players = value.players.map((each) => (each.player === player ? found : each));
    this.#loading.value = { value: { ...value, players } };
  }

  async #ask(player?: string) {
    const { match, text } = this.record;
    if (!this.isStored) return reviewOfFile(text, player);
    return (await server.ask("review", { match, player }, PATIENCE)).review;
  }
}
