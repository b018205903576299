// Keeps slips of the hand from counting, on every page: a double click, a held key, and a key that
// goes to the control that was last clicked.

const BUTTON_DOUBLE_CLICK = 400;
const SAME_SPOT = { mouse: 5, finger: 10 };

/**
 * Makes a test for the second half of a double click: a press on the same spot, within so many
 * milliseconds of the last one that counted. For a mouse, the system must call it one too.
 */
export function doubleClickTest(within: number) {
  let last: MouseEvent | undefined;
  return (event: MouseEvent, byMouse: boolean) => {
    const doubled =
      last !== undefined &&
      (!byMouse || event.detail > 1) &&
      event.timeStamp - last.timeStamp < within &&
      Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) <
        SAME_SPOT[byMouse ? "mouse" : "finger"];
    if (!doubled) last = event;
    return doubled;
  };
}

export function guardAgainstSlips() {
  const isDoubled = doubleClickTest(BUTTON_DOUBLE_CLICK);
  let byMouse = true;
  /** A control that has the focus though nobody tabbed to it. */
  let stray: Element | null = null;

  const within = ({ target }: Event, selector: string): Element | null =>
    target instanceof Element ? target.closest(selector) : null;

  function notePress(event: PointerEvent) {
    byMouse = event.pointerType === "mouse";
    stray = within(event, "button, a, select, summary");
  }

  /** The second click would undo the first, or land on whatever the first one opened. */
  function dropSecondClick(event: MouseEvent) {
    // A label passes its click on to its control, which must not count as a second one.
    const passedOn = within(event, "label") && !within(event, "input");
    if (!event.detail || passedOn || !isDoubled(event, byMouse)) return;
    if (within(event, ".repeatable, input:not([type=checkbox]), select")) return;
    event.preventDefault();
    event.stopPropagation();
  }

  function steerKey(event: KeyboardEvent) {
    if (event.key === "Tab") stray = null;
    const onBoards = within(event, ".table, .viewer");
    if (stray instanceof HTMLElement && stray === event.target && onBoards) stray.blur();
    const presses = event.key === "Enter" && within(event, "button:not(.repeatable), a, input");
    if (event.repeat && presses) event.preventDefault();
  }

  addEventListener("pointerdown", notePress, true);
  addEventListener("click", dropSecondClick, true);
  addEventListener("keydown", steerKey, true);
  // A dialog that closes hands the focus back to the button that opened it.
  addEventListener(
    "focusin",
    (event) => {
      const closing = document.querySelector("dialog:not([open])");
      if (closing) stray = within(event, "button");
    },
    true,
  );
}
