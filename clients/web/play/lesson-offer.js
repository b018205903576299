// Invitations to the guided game, which is loaded only when one is taken up.

import { recall, remember } from "../base/storage.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { savedGames } from "./saved-games.js";

/** Whoever has started the lesson, turned it down or played a game is not asked again. */
const isNewcomer = () =>
  !["lessonOffered", "race", "solo"].some((key) => recall(key, null) !== null) &&
  !savedGames().some(({ steps }) => steps.length);

function stopOffering() {
  remember("lessonOffered", true);
  for (const offer of document.querySelectorAll(".lesson-offer")) fill(offer);
}

/** @type {(signal: AbortSignal, waiting: boolean) => () => Promise<void>} */
const opener = (signal, waiting) => async () => {
  await (await import("./lesson.js")).showLesson(signal, waiting);
  stopOffering();
};

/**
 * For anyone, at any time. `waiting` says that the page is waiting for a race.
 * @type {(signal: AbortSignal, style: string, waiting?: boolean) => HTMLElement}
 */
export const lessonButton = (signal, style, waiting = false) =>
  button("Learn by playing", opener(signal, waiting), style);

/**
 * A banner, for newcomers only.
 * @type {(signal: AbortSignal, waiting?: boolean) => Child}
 */
export const lessonOffer = (signal, waiting = false) =>
  isNewcomer() &&
  h(
    "div",
    "offer lesson-offer",
    h(
      "p",
      "grow",
      h("b", "", "First time? "),
      waiting ? "Learn in a minute while you wait. You keep your seat." : "Learn in a minute.",
    ),
    h(
      "div",
      "row",
      button("Show me how", opener(signal, waiting), "primary"),
      button("No thanks", stopOffering, "quiet"),
    ),
  );
