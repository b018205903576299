// Draws card faces. The index runs along the top edge, so that a sliver of a card still names it.

import { FACE_DOWN } from "../rules/cards";
import "./cards.css";

const PIPS: Record<string, string> = {
  C: "M50 3a22 22 0 0 0-18 35 23 23 0 1 0 14 35q-2 16-13 24h34q-11-8-13-24a23 23 0 1 0 14-35A22 22 0 0 0 50 3",
  D: "M50 1q17 28 40 49Q67 71 50 99 33 71 10 50 33 29 50 1",
  H: "M50 96C36 74 3 58 3 31 3 3 42-2 50 27 58-2 97 3 97 31c0 27-33 43-47 65",
  S: "M50 2C36 23 5 37 5 60c0 22 29 28 41 11q-2 18-13 26h34q-11-8-13-26c12 17 41 11 41-11C95 37 64 23 50 2",
};

// Strokes and not type: in many fonts a J or Q hangs below the line, where the next card hides it.
const INDICES: Record<string, string> = {
  A: "M8 91 36 9l28 82M17 67h38",
  2: "M10 30C10 2 58 1 58 31c0 23-40 35-48 60h49",
  3: "M11 24C17 2 56 4 56 29q-2 19-25 20 27 0 28 21C59 98 14 98 9 74",
  4: "M49 91V9L8 68h56",
  5: "M55 9H16l-4 41c16-16 47-10 47 15 0 33-44 33-50 11",
  6: "M53 16C36-1 9 10 9 55q1 36 25 36t25-26C59 33 14 32 9 62",
  7: "M9 9h50L24 91",
  8: "M34 47C3 47 4 9 34 9s31 38 0 38C0 47 0 91 34 91s34-44 0-44",
  9: "M15 84c17 17 44 6 44-39Q58 9 34 9T9 35c0 32 45 33 50 3",
  T: "M7 21 20 9v82M68 9Q46 9 46 50t22 41 22-41T68 9",
  J: "M52 9v57c0 34-42 33-43 4",
  Q: "M40 9Q9 9 9 50t31 41 31-41T40 9m5 57 29 26",
  K: "M11 9v82M58 9 12 59m18-17 31 49",
};

const ROBE = ["suit", "M6 100q2-27 32-30h24q30 3 32 30z"];
const FACE = ["skin", "M34 32h32v20q0 14-10 18v4l-6 7-6-7v-4q-10-4-10-18z"];
const EYES = ["line", "M42 46v2m16-2v2"];

const COURTS: Record<string, string[][]> = {
  K: [
    ROBE,
    ["silver", "M29 32h42q7 22 0 30H29q-7-8 0-30"],
    FACE,
    ["gold", "m24 75 8-4 18 19 18-19 8 4-22 25h-8z"],
    ["silver", "M33 52q6 6 17 1 11 5 17-1 2 22-17 34-19-12-17-34"],
    ["gold", "M30 36 24 10l15 11L50 2l11 19 15-11-6 26z"],
    ["suit", "m50 20 4 6-4 6-4-6z"],
    EYES,
    ["line", "M46 62h8"],
  ],
  Q: [
    ["hair", "M50 22q-25 0-24 28 0 10-8 22 12 12 32 8 20 4 32-8-8-12-8-22 1-28-24-28"],
    ROBE,
    FACE,
    ["hair", "M32 46V28h36v18q-12-2-18-12-6 10-18 12"],
    [
      "gold",
      "m33 29-5-17 13 7 9-14 9 14 13-7-5 17q-17-5-34 0M30 73l6-3q14 26 28 0l6 3q-20 36-40 0",
    ],
    EYES,
    ["suit", "M45 59q5-2 10 0-5 6-10 0"],
  ],
  J: [
    ROBE,
    ["hair", "M30 32h40q6 18 2 28H28q-4-10 2-28"],
    FACE,
    ["gold", "M56 24Q62 2 90 4q-4 20-34 20M36 69l14 12 14-12 7 5-10 15-11-8-11 8-10-15z"],
    ["suit", "M28 38q-12-20 20-22 32 0 24 20z"],
    ["gold", "m28 34 44-2v5l-44 2z"],
    EYES,
    ["line", "M45 58q5 4 10 0"],
  ],
};

export function div(style: string, ...children: (Node | string)[]) {
  const element = document.createElement("div");
  element.className = style;
  element.append(...children);
  return element;
}

function svg(tag: string, attributes: Record<string, string>, ...children: Node[]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const picture = (style: string, shapes: string[][]) =>
  svg(
    "svg",
    { class: style, viewBox: "0 0 100 100", "aria-hidden": "true" },
    ...shapes.map(([paint, d]) => svg("path", { class: paint, d })),
  );

export const pip = (suit: string, style = "pip") => picture(style, [["suit", PIPS[suit]]]);

export function cardElement(card: Card) {
  if (card === FACE_DOWN) return div("card back");
  const [rank, suit] = card;
  return div(
    `card suit-${suit}`,
    picture("index", [["", INDICES[rank]]]),
    pip(suit),
    COURTS[rank] ? picture("court", COURTS[rank]) : pip(suit, "emblem"),
  );
}
