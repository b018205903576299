// A line of the solver's from a position, to step through.

import { BoardView } from "../board/view.js";
import { dialog } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { play } from "../rules/board.js";
import { Timeline } from "./timeline.js";

const MOVE_TAKES = 700;

/** @type {(title: string, record: MatchRecord, board: Board, line: string[]) => void} */
export function showLine(title, { deal }, board, line) {
  const boards = [board];
  for (const [i, move] of line.entries())
    boards.push(play(boards[i], move, deal.stock.at(-boards[i].stock)));

  const closed = new AbortController();
  const view = new BoardView(closed.signal);
  /** @param {number} at */
  const movesBy = (at) => Math.floor(at / MOVE_TAKES);
  const timeline = new Timeline({
    duration: line.length * MOVE_TAKES,
    signal: closed.signal,
    stops: () => boards.map((_, i) => i * MOVE_TAKES),
    label: (at) => `${movesBy(at)} / ${line.length}`,
    show(at, animate) {
      view.show(boards[movesBy(at)], animate);
      view.mark("hinted", line[movesBy(at)]?.split("-") ?? []);
    },
  });
  view.element.ariaHidden = "true";
  const box = dialog(
    title,
    h("div", "solver-line felt", h("div", "stage", view.element), timeline.element),
  );
  box.classList.add("wide");
  box.addEventListener("close", () => closed.abort());
  timeline.seek(0);
  timeline.slider.focus();
}
