// Playing by mouse, pen and touch. Places are found by geometry, so a card in flight never takes a
// click.

import { offsetOf, overlap } from "../board/layout";
import type { BoardView } from "../board/view";
import { targets } from "../rules/board";
import { PLACES } from "../rules/cards";
import { doubleClickTest } from "../ui/slips";
import type { Table } from "./table";

interface Press {
  place: Place;
  card?: HTMLElement;
  start: Point;
  time: number;
  doubled: boolean;
}

const DRAG_AFTER_PIXELS = 6;
const HOLD_AFTER = 450;
// Shorter than the system's double click, so that a player who means two moves gets both.
const DOUBLE_CLICK = 250;
const LEAST_OVERLAP = 0.15;

function placeAt({ layout }: BoardView, { x, y }: Point): Place | undefined {
  const slack = layout.card.width * 0.05;
  return PLACES.find((place) => {
    const spot = layout.spots[place];
    const across = x >= spot.x - slack && x <= spot.x + spot.width + slack;
    return across && y >= spot.y - slack && y <= spot.y + spot.height + slack;
  });
}

function cardAt(
  { layout, cards }: BoardView,
  place: Place,
  { x, y }: Point,
): HTMLElement | undefined {
  const spot = layout.spots[place];
  const found = cards[place].findLast((_, index) => {
    const offset = offsetOf(layout, place, index, cards[place].length);
    return x >= spot.x + offset.x && y >= spot.y + offset.y;
  });
  return found ?? cards[place].at(-1);
}

/**
 * Where a dropped card is meant to go: the legal place that it covers best. Any foundation or cell
 * stands for the right one.
 */
function dropTarget(view: BoardView, source: Place, card: Box, pointer: Point): Place | undefined {
  const legal = targets(view.board, source);
  const pointed = placeAt(view, pointer);
  if (pointed && (pointed === source || legal.includes(pointed))) return pointed;
  const share = (place: Place) => overlap(card, view.layout.spots[place]);
  const near = PLACES.filter((place) => share(place) > LEAST_OVERLAP);
  near.sort((a, b) => share(b) - share(a));
  const aimed = pointed ?? near[0];
  const grouped = aimed && "fc".includes(aimed[0]) && aimed[0] !== source[0];
  const alike = grouped ? legal.find((place) => place[0] === aimed[0]) : undefined;
  return near.find((place) => legal.includes(place)) ?? alike ?? aimed;
}

export function playByPointer(table: Table) {
  const { view } = table;
  const { element } = view;
  const presses = new Map<number, Press>();

  const isDoubled = doubleClickTest(DOUBLE_CLICK);
  let mousePress: PointerEvent | undefined;

  function pointOf({ clientX, clientY }: PointerEvent) {
    const frame = element.getBoundingClientRect();
    return { x: clientX - frame.x, y: clientY - frame.y };
  }

  function inspect(point?: Point) {
    const place = point && placeAt(view, point);
    table.inspect(place, place && point ? cardAt(view, place, point) : undefined);
  }

  /** A press counts only while its card is still on top: autoplay may take it away. */
  function pressOf({ pointerId }: PointerEvent) {
    const press = presses.get(pointerId);
    return press && press.card === view.cards[press.place].at(-1) ? press : undefined;
  }

  /** The second half of a double click plays nothing, but may still become a drag. */
  function begin(event: PointerEvent, doubled: boolean) {
    const start = pointOf(event);
    const place = placeAt(view, start);
    if (!place || !table.game?.active) return;
    if (doubled && (event.button || place === "s" || table.lifted)) return;
    if (event.button === 2) return table.moveToKind(place, "c");
    if (event.button) return;
    if (place === "s" || table.lifted) return table.activate(place);
    presses.set(event.pointerId, {
      place,
      card: view.cards[place].at(-1),
      start,
      time: event.timeStamp,
      doubled,
    });
    element.setPointerCapture(event.pointerId);
    inspect(start);
  }

  // Only the mousedown that follows a mouse's pointerdown has the count of clicks.
  element.onpointerdown = (event) => {
    if (event.pointerType === "mouse") mousePress = event;
    else begin(event, isDoubled(event, false));
  };
  element.onmousedown = (event) => {
    if (mousePress) begin(mousePress, isDoubled(event, true));
    mousePress = undefined;
  };

  element.onpointermove = (event) => {
    const point = pointOf(event);
    const press = pressOf(event);
    if (!press?.card) return inspect(point);
    const { card, place, start } = press;
    const [dx, dy] = [point.x - start.x, point.y - start.y];
    if (!card.classList.contains("dragged")) {
      if (Math.hypot(dx, dy) < DRAG_AFTER_PIXELS) return;
      for (const animation of card.getAnimations()) animation.finish();
      card.classList.add("dragged");
      table.inspect(place, card);
    }
    card.style.transform = `translate(${dx}px, ${dy}px) scale(1.05)`;
    view.mark("aimed", [dropTarget(view, place, view.boxOf(card), point) ?? ""]);
  };

  element.onpointerup = element.onpointercancel = (event) => {
    const point = pointOf(event);
    const press = pressOf(event);
    const place = presses.get(event.pointerId)?.place;
    presses.delete(event.pointerId);
    view.mark("aimed", []);
    if (press?.card && event.type === "pointerup") {
      const { card, place, start, time, doubled } = press;
      const travelled = Math.hypot(point.x - start.x, point.y - start.y);
      // A finger is held down to look. A mouse can hover, so its slow click is still a click.
      const held = event.pointerType !== "mouse" && event.timeStamp - time > HOLD_AFTER;
      const target = dropTarget(view, place, view.boxOf(card), point);
      // A hurried click slides a little, and is still a click.
      if (travelled > view.layout.card.width * 0.3) {
        if (target && target !== place) table.move(place, target);
      } else if (!held && !doubled) table.activate(place);
    }
    if (place) view.settle(place);
    inspect(event.pointerType === "mouse" ? point : undefined);
  };

  element.onpointerleave = () => inspect();
  element.oncontextmenu = (event) => event.preventDefault();
  // A screen reader clicks without a pointer.
  element.onclick = ({ detail, target }) => {
    const place = PLACES.find((name) => view.places[name].contains(target as Node));
    if (place && detail === 0) table.activate(place);
  };
}
