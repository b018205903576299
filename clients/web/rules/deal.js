// Deals the cards for a seed, and plays games whose stock is known: solo games and replays.

// Browsers hide their own SHA-256 on plain HTTP, which is how a race on a LAN is served.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { fromJson } from "./board.js";
import { CARDS_IN_GAME, FOUNDATIONS, RANKS, SUITS, TABLEAU } from "./cards.js";
import { afterGesture, afterUndo } from "./position.js";

// What Python's strip() removes, which is not quite what trim() does.
const SPACE = "[\\p{White_Space}\\x1c-\\x1f]+";
const PADDING = new RegExp(`^${SPACE}|${SPACE}$`, "gu");

/** @param {string} typed */
export function normaliseSeed(typed) {
  const seed = typed.replace(PADDING, "").toLowerCase().normalize("NFC");
  if (!seed) throw new Error("the seed is empty");
  return seed;
}

/** @type {(typed: string) => Deal} */
export function deal(typed) {
  const seed = normaliseSeed(typed);
  const [first, ...rest] = Array.from({ length: CARDS_IN_GAME }, (_, number) => ({
    digest: bytesToHex(sha256(new TextEncoder().encode(`skippy/1/${seed}/${number}`))),
    card: RANKS[number % 13] + SUITS[Math.floor(number / 13) % 4],
  }))
    .sort((a, b) => (a.digest < b.digest ? -1 : 1))
    .map(({ card }) => card);
  const stock = rest.slice(64);
  const board = fromJson({
    base: first[0],
    tableau: TABLEAU.map((_, column) => [0, 16, 32, 48].map((row) => rest[row + column])),
    cells: [null, null, null, null],
    foundations: FOUNDATIONS.map((_, i) => (i === 2 * SUITS.indexOf(first[1]) ? [first] : [])),
    waste: [],
    stock: stock.length,
  });
  return { seed, board, stock };
}

/** @type {(moves: Move[], auto: boolean) => string} */
export const stepText = (moves, auto) => (auto ? "+" : "") + moves.join(" ");

/** @type {(text: string) => Move[]} */
export const stepMoves = (text) =>
  text === "undo" || text === "resign" ? [] : text.replace(/^\+/, "").split(" ");

/** @type {(dealt: Deal, from: Position, text: string) => Position} */
export function afterStep({ stock }, from, text) {
  if (text === "resign") return from;
  if (text === "undo") return afterUndo(from);
  return afterGesture(from, stepMoves(text), text[0] === "+", stock.at(-from.board.stock));
}
