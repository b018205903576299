// Which boards a viewer has asked for: a page of them, one player's, or always the leader's.

import { signal } from "@preact/signals";

/** The server sends 32 boards at most, and one of them may be an enlarged one from another page. */
function boardsAPage() {
  if (matchMedia("(max-width: 900px)").matches) return 4;
  return matchMedia("(min-width: 1700px) and (min-height: 880px)").matches ? 24 : 12;
}

export class BoardChoice {
  readonly pageSize = boardsAPage();
  #now = signal({ page: 0, player: null as string | null, following: false });

  get page() {
    return this.#now.value.page;
  }

  /** The index of the page's first board. */
  get offset() {
    return this.page * this.pageSize;
  }

  /** The player whose board is enlarged. */
  get player() {
    return this.#now.value.player;
  }

  get following() {
    return this.#now.value.following;
  }

  get showsPage() {
    return !this.following && this.player === null;
  }

  /** Enlarge a player's board, or with null go back to the page. */
  enlarge(player: string | null) {
    this.#now.value = { page: this.page, player, following: false };
  }

  follow(following: boolean) {
    this.#now.value = { page: this.page, player: null, following };
  }

  /** Turn to the page that has the board of this index. */
  turnTo(index: number) {
    this.#now.value = { ...this.#now.value, page: Math.floor(index / this.pageSize) };
  }
}
