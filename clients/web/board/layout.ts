// Where everything lies on a board of a given size: one row of 16 piles, or two of 8 when tall.

import { CELLS, FOUNDATIONS, TABLEAU } from "../rules/cards";

// Shares of a card's width: the widest spacing in a pile, and the least that is easy to read.
const WIDEST_STEP = 0.54;
const EASY_STEP = 0.38;
const WASTE_FAN = 3;

// One row is easier to scan, so two must give cards this much larger.
const WORTH_TWO_ROWS = 1.2;

const widestPitch = (width: number, height: number, tall: boolean): number =>
  tall ? Math.min(width / 8.2, height / 9.8) : Math.min(width / 16.3, height / 5);

const isTall = (width: number, height: number): boolean =>
  widestPitch(width, height, true) > WORTH_TWO_ROWS * widestPitch(width, height, false);

/** The distance from one pile to the next. */
export const pitchFor = (width: number, height: number): number =>
  widestPitch(width, height, isTall(width, height));

export function layOut(width: number, height: number, { piles }: Board): Layout {
  const tall = isTall(width, height);
  const columns = tall ? 8 : 16;
  const pitch = pitchFor(width, height);
  // Cards grow taller where there is height to spare, which makes them easier to hit.
  const tallness = Math.max(1.32, Math.min(height / pitch / (tall ? 9.8 : 5.5), 1.44));
  const card = { width: Math.floor(pitch * 0.925), height: Math.floor(pitch * tallness) };
  const left = (width - columns * pitch + pitch - card.width) / 2;
  const gap = Math.round(Math.min(pitch * 0.34, height * (tall ? 0.016 : 0.032)));
  const spots: Layout["spots"] = {};

  const covered = (place: Place) => Math.max(piles[place].length - 1, 0);
  function put(place: Place, column: number, y: number, room: number = card.height) {
    const step = Math.min(card.width * WIDEST_STEP, (room - card.height) / (covered(place) || 1));
    const x = Math.round(left + column * pitch);
    spots[place] = { x, y, room, step, ...card, height: card.height + step * covered(place) };
  }

  const top = Math.round(gap / 2);
  const under = top + card.height + gap;
  const shelf = tall ? height - card.height - top : top;
  for (const [i, place] of FOUNDATIONS.entries()) put(place, tall ? i : 8 + i, top);
  for (const [i, place] of CELLS.entries()) put(place, tall ? i : 3.5 + i, shelf);
  put("s", tall ? 7 : 0, shelf);
  put("w", tall ? 5 : 1, shelf);
  spots.w.width += pitch;

  if (!tall) {
    // A very long pile may run its last card partly off the board, to keep the indices large.
    const room = height - under - top;
    for (const [i, place] of TABLEAU.entries()) {
      const lacking = card.height + covered(place) * card.width * EASY_STEP - room;
      put(place, i, under, room + Math.max(0, Math.min(lacking, card.height * 0.4)));
    }
    return { card, pitch, spots };
  }
  // The two piles of a column share its height, evenly until one needs more.
  const spare = shelf - under - 2 * gap - 2 * card.height;
  for (const [i, upper] of TABLEAU.slice(0, 8).entries()) {
    const lower = TABLEAU[i + 8];
    const step = Math.min(card.width * EASY_STEP, spare / (covered(upper) + covered(lower) || 1));
    const share = Math.max(
      covered(upper) * step,
      Math.min(spare / 2, spare - covered(lower) * step),
    );
    put(upper, i, under, card.height + share);
    put(lower, i, Math.round(under + card.height + share + gap), card.height + spare - share);
  }
  return { card, pitch, spots };
}

/** Where a card lies within its place. The waste fans out its last few. */
export function offsetOf(
  { card, spots }: Layout,
  place: Place,
  index: number,
  count: number,
): Point {
  if (place !== "w") return { x: 0, y: Math.round(index * spots[place].step) };
  const fanned = Math.max(0, index - Math.max(0, count - WASTE_FAN));
  return { x: Math.round((fanned * (spots.w.width - card.width)) / (WASTE_FAN - 1)), y: 0 };
}

/** The share of `box` that lies over a place, or over the room under it. */
export function overlap(box: Box, { x, y, width, room }: Spot): number {
  const across = Math.min(box.x + box.width, x + width) - Math.max(box.x, x);
  const down = Math.min(box.y + box.height, y + room) - Math.max(box.y, y);
  return (Math.max(across, 0) * Math.max(down, 0)) / (box.width * box.height);
}
