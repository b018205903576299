// The screen of the guided game. It lies over the page that opened it, so a lobby keeps its seat.

import script from "../lesson/lesson.json";
import { top } from "../rules/board.js";
import { cardName, FACE_DOWN } from "../rules/cards.js";
import { celebrate } from "../ui/confetti.js";
import { button, clearNotice } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { closeOnBack } from "../ui/router.js";
import { useKeyboard } from "./keyboard.js";
import { LessonGame } from "./lesson-game.js";
import { usePointer } from "./pointer.js";
import { Table } from "./table.js";
import "../css/lesson.css";

const TAP = matchMedia("(hover: none)").matches ? "Tap" : "Click";

/**
 * @param {AbortSignal} pageSignal ends the lesson with the page under it, as at a countdown
 * @param {boolean} waiting whether that page is waiting for a race
 */
export async function showLesson(pageSignal, waiting) {
  const game = new LessonGame(script);
  const page = document.querySelector(".page");
  if (pageSignal.aborted || !(page instanceof HTMLElement) || page.hidden) return;
  const closed = new AbortController();
  const close = () => closed.abort();
  pageSignal.addEventListener("abort", close, { signal: closed.signal });
  closeOnBack(closed);

  const table = new Table(closed.signal);
  usePointer(table);
  useKeyboard(table, closed.signal);
  const coach = h("div", { class: "coach", "aria-live": "polite" });
  const dots = h("div", { class: "dots", "aria-hidden": "true" });
  const cover = h("div", "cover");
  const allHome = button("All home", () => table.sendAllHome(), "", "home");
  const skip = button(waiting ? "Back to the lobby" : "Skip", close, "", "close");
  const tools = h("div", "tools", allHome, skip);
  const screen = h(
    "main",
    "table felt lesson",
    h("h1", "unseen", "Learn by playing"),
    h("div", "lesson-top", dots, coach),
    h("div", "stage", table.view.element, cover),
    tools,
    table.spoken,
  );

  let shown = -1;
  table.onhint = () => {};
  table.onchange = () => {
    const { step, taught, stepsDone, lesson } = game;
    const [source, target] = taught?.split("-") ?? [];
    table.view.mark("taught", [source]);
    table.view.mark("destination", [target]);
    if (shown === stepsDone) return;
    shown = stepsDone;
    screen.classList.toggle("guiding", taught !== null);
    allHome.classList.toggle("beckoning", step?.play === "home");
    fill(dots, ...lesson.steps.map((_, index) => h("i", index < stepsDone ? "done" : "")));
    if (step) {
      const task = h("p", "task", taskOf(game.position.board, step.play));
      fill(coach, h("h2", "", step.title), h("p", "", step.text), task);
    } else {
      fill(coach, h("h2", "", "That's the whole game"));
      tools.style.visibility = "hidden";
      fill(cover, farewell(waiting, close));
      celebrate();
    }
  };

  page.hidden = true;
  page.after(screen);
  closed.signal.addEventListener("abort", () => {
    screen.remove();
    page.hidden = false;
    clearNotice();
  });
  table.start(game);
}

/** @type {(board: Board, play: string) => string} */
function taskOf(board, play) {
  if (play === "home") return `${TAP} All home`;
  return `${TAP} the ${play === "s" ? "stock" : cardName(top(board, play) ?? FACE_DOWN)}`;
}

/** @type {(waiting: boolean, close: () => void) => HTMLElement} */
const farewell = (waiting, close) =>
  h(
    "section",
    { class: "panel outcome", role: "status" },
    h("h2", "", "You can race!"),
    h(
      "p",
      "",
      `A ${TAP.toLowerCase()} plays a card to its best place, and a drag lets you choose. `,
      "Cards tinted gold can go home next: dig for those. ",
      !waiting && "For a short first race, try a sprint to 26 cards.",
    ),
    h("div", "row", button(waiting ? "On to the race" : "Let's play", close, "primary large")),
  );
