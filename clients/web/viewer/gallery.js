// Several boards at once, as large as they fit. A click enlarges one.

import { pitchFor } from "../board/layout.js";
import { BoardView } from "../board/view.js";
import { button, iconButton } from "../legacy/controls.js";
import { fill, h, setText } from "../legacy/dom.js";
import { count } from "../legacy/format.js";
import { nameTag, progressBar, resultOf } from "../legacy/players.js";
import { hue } from "../ui/names.js";

const CAPTION_HEIGHT = 44;

// The server sends 32 boards at most, and one of them may be an enlarged one from another page.
function boardsAPage() {
  if (matchMedia("(max-width: 900px)").matches) return 4;
  return matchMedia("(min-width: 1700px) and (min-height: 880px)").matches ? 24 : 12;
}

/** @typedef {{row: Standing, board: Board}} Exhibit */

export class Gallery {
  element = h("div", "gallery");
  pageSize = boardsAPage();
  page = 0;
  /** The player whose board is enlarged. @type {string | null} */
  chosen = null;
  following = false;
  /** Called when the visitor asks for other boards. */
  onchoose = () => {};
  /** An extra control for each board. @type {(player: string) => Child} */
  tool = () => null;
  /** @type {Map<string, Tile>} */
  #tiles = new Map();
  #all = button("All boards", () => this.choose(null), "", "grid");
  #follow = button("Follow the leader", () => this.#toggleFollowing(), "", "podium");
  #pageNumber = h("span");
  #pages = 1;
  #pager = h(
    "div",
    "row tight",
    iconButton("Previous boards", () => this.#turn(-1), "back"),
    this.#pageNumber,
    iconButton("Next boards", () => this.#turn(1), "forward"),
  );
  controls = [this.#all, this.#pager, this.#follow];

  /**
   * @param {number} goal
   * @param {AbortSignal} signal
   */
  constructor(goal, signal) {
    this.goal = goal;
    const observer = new ResizeObserver(() => this.#arrange());
    observer.observe(this.element);
    signal.addEventListener("abort", () => {
      observer.disconnect();
      for (const tile of this.#tiles.values()) tile.closed.abort();
    });
  }

  /** @param {string | null} player */
  choose(player) {
    this.chosen = player;
    this.following = false;
    this.onchoose();
  }

  /** @type {(exhibits: Exhibit[], total: number, animate: boolean) => void} */
  show = (exhibits, total, animate) => {
    const before = this.#tiles;
    this.#tiles = new Map(
      exhibits.map(({ row }) => [row.player, before.get(row.player) ?? new Tile(this, row)]),
    );
    for (const exhibit of exhibits)
      this.#tiles.get(exhibit.row.player)?.show(exhibit, this.goal, animate);
    if (`${[...before.keys()]}` !== `${[...this.#tiles.keys()]}`) {
      for (const [player, tile] of before) if (!this.#tiles.has(player)) tile.closed.abort();
      fill(this.element, ...[...this.#tiles.values()].map((tile) => tile.element));
      this.#arrange();
    }
    const enlarged = this.following || this.chosen !== null;
    this.#pages = Math.ceil(total / this.pageSize);
    this.#all.hidden = !enlarged || total < 2;
    this.#follow.hidden = total < 2;
    this.#follow.ariaPressed = `${this.following}`;
    this.#pager.hidden = enlarged || this.#pages < 2;
    setText(this.#pageNumber, `${this.page + 1}/${this.#pages}`);
  };

  #toggleFollowing() {
    this.following = !this.following;
    this.chosen = null;
    this.onchoose();
  }

  /** @param {number} pages */
  #turn(pages) {
    this.page = (this.page + pages + this.#pages) % this.#pages;
    this.onchoose();
  }

  /** Use the number of columns that gives the largest cards. */
  #arrange() {
    const { clientWidth, clientHeight, style } = this.element;
    const { size } = this.#tiles;
    /** @param {number} columns */
    const pitch = (columns) =>
      pitchFor(clientWidth / columns, clientHeight / Math.ceil(size / columns) - CAPTION_HEIGHT);
    let best = 1;
    for (let columns = 2; columns <= size; columns++)
      if (pitch(columns) > pitch(best)) best = columns;
    style.setProperty("--columns", `${best}`);
  }
}

class Tile {
  closed = new AbortController();
  #view = new BoardView(this.closed.signal);
  #figures = h("span", "grow");
  #bar = progressBar();

  /**
   * @param {Gallery} gallery
   * @param {Standing} row
   */
  constructor(gallery, row) {
    const enlarge = h("button", {
      class: "enlarge",
      "aria-label": `Enlarge the board of ${row.name}`,
      onclick: () => gallery.choose(gallery.chosen || gallery.following ? null : row.player),
    });
    this.#view.element.ariaHidden = "true";
    this.element = h(
      "div",
      { class: `tile ${hue(row.player)}`, "data-player": row.player },
      h("div", "caption", nameTag(row), this.#figures, gallery.tool(row.player), this.#bar.element),
      h("div", "stage", this.#view.element, enlarge),
    );
  }

  /** @type {(exhibit: Exhibit, goal: number, animate: boolean) => void} */
  show = ({ row, board }, goal, animate) => {
    this.#view.show(board, animate);
    this.#bar.set(board.home / goal);
    setText(
      this.#figures,
      `${board.home} home · ${row.status === "racing" ? count(row.moves, "move") : resultOf(row)}`,
    );
  };
}
