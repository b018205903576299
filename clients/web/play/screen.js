// The playing screen, shared by races and games alone: figures, board and tools.

import { isStuck } from "../rules/stuck.js";
import { button, confirmThen } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { brand, commonTools } from "../ui/page.js";
import { mount } from "../ui/router.js";
import { useKeyboard } from "./keyboard.js";
import { usePointer } from "./pointer.js";
import { Table } from "./table.js";

/** @param {string} label */
function figure(label) {
  const [value, caption] = [h("b", "", "–"), h("small", "", label)];
  return { value, caption, element: h("div", "figure", value, caption) };
}

/**
 * @param {object} parts
 * @param {string} parts.title
 * @param {AbortSignal} parts.signal
 * @param {() => unknown} parts.resign
 * @param {Child[]} parts.tools
 * @param {Child} [parts.rivals]
 * @param {() => void} [parts.onchange]
 */
export function showTable({ title, signal, resign, tools, rivals, onchange }) {
  const table = new Table(signal);
  usePointer(table);
  useKeyboard(table, signal);
  const [time, home, moves, place] = ["time", "home", "moves", "place"].map(figure);
  const undo = button("Undo", () => table.undo(), "repeatable", "undo");
  const askResign = () =>
    confirmThen("Resign?", "You stop here, and keep your count of cards home.", "Resign", resign);
  const giveUp = button("Resign", () => table.game?.active && askResign(), "", "flag");
  const toolbar = h(
    "div",
    // A clicked tool must not keep the focus, or the space bar would press it and not draw.
    { class: "tools", onmousedown: (/** @type {Event} */ event) => event.preventDefault() },
    undo,
    button("All home", () => table.sendAllHome(), "", "home"),
    ...tools,
    giveUp,
    ...commonTools(),
  );
  const banner = h("div", { class: "banner", role: "status" });
  const cover = h("div", "cover");

  let search = new AbortController();
  /** @param {Game} game */
  async function noticeStuck(game) {
    search.abort();
    search = new AbortController();
    if (!game.active || !(await isStuck(game.position.board, search.signal))) return;
    const back = !game.undoRefusal() && button("Undo", () => table.undo(), "primary");
    const text = h("p", "", h("b", "", "You're stuck. "), "No more cards can get home from here.");
    fill(banner, h("div", "panel row", text, back, button("Resign", resign)));
  }

  table.onchange = () => {
    const { game } = table;
    if (!game) return;
    setText(home.value, `${game.position.board.home}/${game.goal}`);
    setText(moves.value, game.moves);
    undo.ariaDisabled = `${!game.active || game.undoRefusal() !== null}`;
    giveUp.ariaDisabled = `${!game.active}`;
    fill(banner);
    noticeStuck(game);
    onchange?.();
  };

  mount(
    title,
    h(
      "main",
      "table felt",
      h("h1", "unseen", title),
      h(
        "div",
        "figures",
        brand(),
        time.element,
        home.element,
        moves.element,
        rivals && place.element,
      ),
      rivals,
      h("div", "stage", table.view.element, banner, cover),
      toolbar,
      table.spoken,
    ),
  );
  return { table, time, place, cover };
}
