// Deals the cards for a seed, and plays games whose stock is known: solo games and replays.

// Browsers hide their own SHA-256 on plain HTTP, which is how a race on a LAN is served.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { fromJson } from "./board";
import { CARDS_IN_GAME, FOUNDATIONS, RANKS, SUITS, TABLEAU } from "./cards";
import { afterGesture, afterUndo } from "./position";

// What Python's strip() removes, which is not quite what trim() does.
const SPACE = "[\\p{White_Space}\\x1c-\\x1f]+";
const PADDING = new RegExp(`^${SPACE}|${SPACE}$`, "gu");

/** Empty if nothing but space was typed. */
export const normaliseSeed = (typed: string) =>
  typed.replace(PADDING, "").toLowerCase().normalize("NFC");

export function deal(typed: string): Deal {
  const seed = normaliseSeed(typed);
  if (!seed) throw new RangeError("the seed is empty");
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

export const stepText = (moves: Move[], auto: boolean): string =>
  (auto ? "+" : "") + moves.join(" ");

export const stepMoves = (text: string): Move[] =>
  /^(undo|resign|rewind \d+)$/.test(text) ? [] : text.replace(/^\+/, "").split(" ");

export function afterStep({ stock }: Deal, from: Position, text: string): Position {
  if (text === "resign") return from;
  if (text === "undo") return afterUndo(from);
  if (text.startsWith("rewind ")) {
    let position = from;
    for (let left = Number(text.split(" ")[1]); left > 0; left--) position = afterUndo(position);
    return position;
  }
  return afterGesture(from, stepMoves(text), text[0] === "+", stock.at(-from.board.stock));
}
