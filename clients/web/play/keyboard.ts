// Playing by keyboard: a key for every pile, and arrows for every place.

import { CELLS, PLACES, TABLEAU } from "../rules/cards";
import { t } from "../text/messages";
import { showHelp } from "../ui/help";
import { options, setOptions } from "../ui/options";
import { toast } from "../ui/toast";
import type { Table } from "./table";
import { placeName } from "./wording";

const KEYED = [...TABLEAU, ...CELLS, "w"];
const KEYS = [..."qwertyuiasdfghjk1234x"];

const ARROWS: Record<string, Point> = {
  arrowleft: { x: -1, y: 0 },
  arrowright: { x: 1, y: 0 },
  arrowup: { x: 0, y: -1 },
  arrowdown: { x: 0, y: 1 },
};

function neighbour({ spots }: Layout, from: Place, way: Point): Place {
  function cost(place: Place) {
    const [dx, dy] = [spots[place].x - spots[from].x, spots[place].y - spots[from].y];
    const ahead = dx * way.x + dy * way.y;
    return ahead > 0 ? ahead + 3 * Math.abs(dx * way.y + dy * way.x) : Infinity;
  }
  return PLACES.reduce((best, place) => (cost(place) < cost(best) ? place : best), from);
}

/**
 * A Latin letter counts as itself, wherever the layout puts it. Any other key of the letter and
 * digit rows counts as the one at its place on a US keyboard.
 */
function keyName({ key, code }: KeyboardEvent) {
  const atItsPlace = /^[a-z?]$/i.test(key) ? null : code.match(/^(?:Key|Digit)(.)$/);
  return (atItsPlace?.[1] ?? key).toLowerCase();
}

function toggleSound() {
  setOptions({ sound: !options.value.sound });
  toast(options.value.sound ? t("play.sound.on") : t("play.sound.off"));
}

/** Makes the table's places reachable by Tab, and gives the handler for its keys. */
export function keyboardFor(table: Table) {
  const { view } = table;
  let cursor = "t1";
  for (const place of PLACES) {
    const element = view.places[place];
    element.setAttribute("role", "button");
    element.setAttribute("aria-label", placeName(place));
    element.tabIndex = place === cursor ? 0 : -1;
    if (KEYED.includes(place)) element.dataset.key = KEYS[KEYED.indexOf(place)];
    element.onfocus = () => {
      view.places[cursor].tabIndex = -1;
      cursor = place;
      element.tabIndex = 0;
      if (element.matches(":focus-visible")) table.inspect(place, view.cards[place].at(-1));
    };
  }

  function actionFor(event: KeyboardEvent, onHint?: () => void) {
    const { shiftKey, ctrlKey, metaKey } = event;
    const name = keyName(event);
    if (name === "z") return () => table.undo();
    if (ctrlKey || metaKey) return undefined;
    const place = name === "enter" ? cursor : KEYED[KEYS.indexOf(name)];
    if (place) return () => (shiftKey && !table.lifted ? table.lift(place) : table.activate(place));
    if (ARROWS[name])
      return () => view.places[neighbour(view.layout, cursor, ARROWS[name])].focus();
    return {
      " ": () => table.move("s", "w"),
      c: () => table.moveToKind(table.lifted ?? cursor, "c"),
      b: () => table.moveToKind(table.lifted ?? cursor, "f"),
      v: () => table.sendAllHome(),
      n: onHint,
      m: toggleSound,
      escape: () => table.lift(null),
      "?": showHelp,
    }[name];
  }

  return (event: KeyboardEvent, onHint?: () => void) => {
    const action = actionFor(event, onHint);
    if (!action) return;
    event.preventDefault();
    // Those who only draw and undo by key need no labels on the piles.
    const name = keyName(event);
    if (!/^( |z|m|escape)$/.test(name)) view.element.classList.add("keyed");
    // A held key would run through the stock, which has no redeal.
    if (!event.repeat || /^(z|arrow)/.test(name)) action();
  };
}
