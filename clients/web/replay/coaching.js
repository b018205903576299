// A player's losing move and costliest places, each with a better way and a second try.

import { button } from "../legacy/controls.js";
import { h } from "../legacy/dom.js";
import { clock, count } from "../legacy/format.js";
import { cardName } from "../play/wording.js";
import { top } from "../rules/board.js";
import { DRAW } from "../rules/cards.js";
import { playOn } from "./practice.js";
import { momentsOf } from "./record.js";
import { showLine } from "./rescue.js";

/** @type {Record<string, string>} */
const TARGETS = { f: "home", c: "to a cell", t: "to an empty pile" };

/** @type {(board: Board, move: string) => string} */
function inWords(board, move) {
  const [source, target] = move.split("-");
  const card = move !== DRAW && top(board, source);
  if (!card) return "a draw";
  const onto = target[0] === "t" && top(board, target);
  return `the ${cardName(card)} ${onto ? `onto the ${cardName(onto)}` : TARGETS[target[0]]}`;
}

/** @type {(mistake: Protocol.Mistake, board: Board) => Child[]} */
function aboutMistake({ played, better, verdict, orders, wins_played, wins_better }, board) {
  const move = inWords(board, played[0]) + (played.length > 1 ? " and what went with it" : "");
  const instead = inWords(board, better);
  if (verdict === "lost")
    return [h("b", "", `The losing move was ${move}. `), `With ${instead}, it could still be won.`];
  return [
    h("b", "", `The likely losing move was ${move}. `),
    orders === 1
      ? `The solver finds no win after it, but wins with ${instead}.`
      : `Of ${orders} shuffles of the stock, the solver wins ${wins_played} after it, and ${wins_better} after ${instead}.`,
  ];
}

/** @param {Protocol.CostlyPlace} place */
function aboutPlace({ kind, moves, time, better }) {
  const seconds = `${Math.round(time / 1000)} s`;
  if (kind === "pause") return `A pause of ${seconds}.`;
  if (kind === "detour")
    return `${count(moves, "move")} and ${seconds} ended in the same position.`;
  return `${better.length + moves} moves, where ${better.length} would do.`;
}

/**
 * @param {MatchRecord} record
 * @param {Run} run
 * @param {Protocol.Coaching} coaching
 * @param {(at: number, player?: string) => void} visit shows a moment of the replay
 */
export function lessons(record, run, { mistake, costly }, visit) {
  /** @param {number} n */
  const boardAfter = (n) => momentsOf(record, run)[n].position.board;
  /** @type {(place: {n: number, at: number}, better: string[], ...text: Child[]) => HTMLElement} */
  const lesson = ({ n, at }, better, ...text) =>
    h(
      "div",
      "rescue stack",
      h(
        "p",
        "",
        button(clock(at), () => visit(n ? run.times[n] : at, run.standing.player), "chip"),
        " ",
        ...text,
      ),
      h(
        "div",
        "row",
        button("Try it again from here", () => playOn(record, run, n), "chip"),
        better.length > 0 &&
          button("Show me", () => showLine("A better way", record, boardAfter(n), better), "chip"),
      ),
    );
  return [
    mistake && lesson(mistake, [mistake.better], ...aboutMistake(mistake, boardAfter(mistake.n))),
    costly.length > 0 && h("p", "muted", "What cost the most"),
    ...costly.map((place) => lesson(place, place.better, aboutPlace(place))),
  ];
}
