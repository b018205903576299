// Draws a board, directly and not through Preact, so that a move costs no more than it must.
// The page changes at once; cards then glide from where they were.

import { effectUntil } from "../base/lifetime";
import { BARE } from "../rules/board";
import { CELLS, FACE_DOWN, PILES, PLACES, rankBelow, rankIndex, suitOf } from "../rules/cards";
import { t } from "../text/messages";
import { cardElement, div, pip } from "../ui/card-art";
import { motionAllowed } from "../ui/options";
import { layOut, offsetOf } from "./layout";
import "./board.css";

const SHAKE = { transform: [0, -4, 4, -2, 0].map((angle) => `rotate(${angle}deg)`) };
const TURN = { transform: ["scaleX(0.2)", "none"] };
const GLIDE = { duration: 170, easing: "cubic-bezier(.2,.7,.3,1)" };

function setLengths(element: HTMLElement, lengths: Record<string, number>) {
  for (const [name, pixels] of Object.entries(lengths))
    element.style.setProperty(name, `${pixels}px`);
}

export class BoardView {
  board = BARE;
  layout = layOut(0, 0, BARE);
  element = div("board");
  places: Record<Place, HTMLElement> = {};
  cards: Record<Place, HTMLElement[]> = {};
  #size = { width: 0, height: 0 };
  #marked: Record<string, Place[]> = {};
  // Asking a card for its animations or its box would work out styles and layout before the frame.
  #animations = new WeakMap<HTMLElement, Animation>();

  constructor(closed: AbortSignal) {
    for (const place of PLACES) {
      this.cards[place] = [];
      this.places[place] = div("place", div("slot"));
      this.places[place].dataset.place = place;
    }
    this.element.append(...Object.values(this.places));
    // The cards lie the same way in every language.
    this.element.dir = "ltr";
    this.element.setAttribute("translate", "no");
    effectUntil(closed, () => {
      for (const cell of CELLS)
        this.places[cell].children[0].setAttribute("data-label", t("board.cell"));
    });
    const observer = new ResizeObserver(([{ contentRect }]) => {
      this.#size = contentRect;
      this.#arrange(PLACES);
    });
    observer.observe(this.element);
    closed.addEventListener("abort", () => observer.disconnect());
  }

  show(board: Board, animate = true) {
    const before = this.board;
    if (board === before) return;
    this.board = board;
    const moving = animate && this.#size.width > 0 && motionAllowed();
    const changed = PILES.filter((place) => board.piles[place] !== before.piles[place]);

    const origins = new Map<HTMLElement, Point>();
    const taken = changed.flatMap((place) => {
      const differs = before.piles[place].findIndex((card, i) => card !== board.piles[place][i]);
      if (differs < 0) return [];
      for (const [index, card] of this.cards[place].entries())
        if (moving && index >= differs)
          origins.set(card, this.#isAtRest(card) ? this.#pointOf(place, index) : this.boxOf(card));
      return this.cards[place].splice(differs);
    });
    const turned = taken.some((card) => !card.dataset.card);
    for (const card of taken) card.remove();

    const arrivals = [];
    for (const place of changed) {
      for (const name of board.piles[place].slice(this.cards[place].length)) {
        const known = taken.findIndex((card) => (card.dataset.card ?? FACE_DOWN) === name);
        const card = known < 0 ? cardElement(name) : taken.splice(known, 1)[0];
        if (name !== FACE_DOWN) card.dataset.card = name;
        arrivals.push({ card, place, index: this.cards[place].push(card) - 1 });
        this.places[place].append(card);
        this.#release(card);
      }
    }
    for (const place of before.base === board.base ? [...changed, "s"] : PLACES) this.#label(place);
    this.#arrange(changed);
    if (!moving) return;

    const stagger = Math.min(45, (before === BARE ? 250 : 600) / arrivals.length);
    arrivals.sort(
      (a, b) => Number(a.place[0] === "f") - Number(b.place[0] === "f") || a.index - b.index,
    );
    for (const [order, { card, place, index }] of arrivals.entries()) {
      const origin = origins.get(card);
      if (!origin && turned) this.#animate(card, TURN, { duration: 90 });
      else this.#glide(place, index, origin ?? this.layout.spots.s, order * stagger);
    }
  }

  /** Where a card is now, in flight or not. */
  boxOf(card: HTMLElement): Box {
    const [box, frame] = [card.getBoundingClientRect(), this.element.getBoundingClientRect()];
    return { x: box.x - frame.x, y: box.y - frame.y, ...this.layout.card };
  }

  /** Let go of a dragged card that has not moved. */
  settle(place: Place) {
    const card = this.cards[place].at(-1);
    if (!card?.classList.contains("dragged")) return;
    const origin = this.boxOf(card);
    this.#release(card);
    if (motionAllowed()) this.#glide(place, this.cards[place].length - 1, origin, 0);
  }

  shake(place: Place) {
    const card = this.cards[place].at(-1) ?? this.places[place];
    if (motionAllowed()) this.#animate(card, SHAKE, { duration: 240 });
  }

  /** Give a class to these places' top cards (or empty slots), and take it from all others. */
  mark(mark: string, places: Place[]) {
    for (const place of new Set([...(this.#marked[mark] ?? []), ...places]))
      this.places[place]?.classList.toggle(mark, places.includes(place));
    this.#marked[mark] = places;
  }

  /** Give a class to the cards that a selector finds, and take it from all others. */
  markCards(mark: string, selector: string, except?: HTMLElement) {
    const found = new Set(selector ? this.element.querySelectorAll(selector) : []);
    for (const card of this.element.querySelectorAll(`.${mark}`))
      if (card === except || !found.has(card)) card.classList.remove(mark);
    for (const card of found) if (card !== except) card.classList.toggle(mark, true);
  }

  #release(card: HTMLElement) {
    card.classList.remove("dragged");
    card.style.transform = "";
    this.#animations.get(card)?.cancel();
  }

  #animate(card: HTMLElement, ...effect: Parameters<HTMLElement["animate"]>) {
    this.#animations.get(card)?.cancel();
    this.#animations.set(card, card.animate(...effect));
  }

  #isAtRest(card: HTMLElement) {
    return !card.style.transform && this.#animations.get(card)?.playState !== "running";
  }

  /** Where a card lies when it is at rest. */
  #pointOf(place: Place, index: number): Point {
    const spot = this.layout.spots[place];
    const offset = offsetOf(this.layout, place, index, this.cards[place].length);
    return { x: spot.x + offset.x, y: spot.y + offset.y };
  }

  #glide = (place: Place, index: number, from: Point, delay: number) => {
    const to = this.#pointOf(place, index);
    const start = `translate(${from.x - to.x}px,${from.y - to.y}px)`;
    // Cards that wait their turn keep the order in which they lay; those in flight pass over them.
    const frames = [
      { transform: start, zIndex: 60 - index },
      { zIndex: 70 + index, offset: 0.01 },
      { transform: "none", zIndex: 70 + index },
    ];
    this.#animate(this.cards[place][index], frames, { ...GLIDE, delay, fill: "backwards" });
  };

  /** An empty place shows the rank that it takes, and the stock its count. */
  #label(place: Place) {
    const { base, stock, piles } = this.board;
    const slot = this.places[place].children[0];
    if (place === "s") {
      slot.classList.toggle("back", stock > 0);
      const count = document.createElement("span");
      count.textContent = `${stock}`;
      slot.replaceChildren(count);
    } else if (piles[place].length) slot.replaceChildren();
    else if (place[0] === "f") slot.replaceChildren(rankIndex(base), pip(suitOf(place)));
    else if (place[0] === "t") slot.replaceChildren(rankIndex(rankBelow(base)));
  }

  /** Lay out these places, and any other that has to make room for them. */
  #arrange(changed: Place[]) {
    const before = this.layout.spots;
    const layout = layOut(this.#size.width, this.#size.height, this.board);
    this.layout = layout;
    const { card: size, pitch } = layout;
    setLengths(this.element, { "--w": size.width, "--h": size.height, "--pitch": pitch });
    for (const place of PLACES) {
      const { x, y, width, height, step } = layout.spots[place];
      const was = before[place];
      if (!changed.includes(place) && was.y === y && was.step === step) continue;
      setLengths(this.places[place], { left: x, top: y, width, height, "--step": step });
      for (const [index, card] of this.cards[place].entries()) {
        const offset = offsetOf(layout, place, index, this.cards[place].length);
        setLengths(card, { left: offset.x, top: offset.y });
      }
    }
  }
}
