// Decides whose a key press is: a field's, a dialog's, or the screen's that has keys of its own.

import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { t } from "../text/messages";
import { toast } from "./toast";

// Milliseconds without a key, after which someone whose field has gone is no longer typing.
const TYPING_PAUSE = 2500;

/** The field that is being typed in. It may have left the page, as a chat does when a race starts. */
let typing: { field: HTMLInputElement; at: number } | null = null;

/** Whether a key press belongs to a field, a dialog or the browser. */
function keyIsTaken(event: KeyboardEvent) {
  const presses = [" ", "Enter"].includes(event.key) ? ", button, a, summary" : "";
  // Not the event's target: ui/slips may just have taken the focus from it.
  const control = document.activeElement?.closest(`input, textarea, select${presses}`);
  const isInUse = !!control && !control.closest("dialog");
  return event.altKey || isInUse || !!document.querySelector("dialog[open]");
}

/** Give the keys that are nobody else's to a screen, for as long as its component is shown. */
export function useKeys(press: (event: KeyboardEvent) => void) {
  const latest = useRef(press);
  latest.current = press;
  useWork((signal) => {
    // This screen may have taken the place of a field in which someone paused to think.
    if (typing?.field.value) typing.at = performance.now();
    addEventListener("keydown", (event) => keyIsTaken(event) || latest.current(event), { signal });
  }, []);
}

function stopTyping() {
  typing = null;
}

/** The rest of a line goes on into the field that it began in, and never to a board. */
function keepTyping(event: KeyboardEvent) {
  if (!typing) return;
  const { field, at } = typing;
  const { key } = event;
  const hasGone = !field.isConnected || !!field.closest("dialog:not([open]), [hidden]");
  const isOrphan = hasGone && !document.activeElement?.matches("input, textarea");
  if (["Enter", "Escape", "Tab"].includes(key)) stopTyping();
  if (!isOrphan || key === "Tab" || event.ctrlKey || event.metaKey) return;
  if (performance.now() - at > TYPING_PAUSE) return stopTyping();
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!typing) return;
  typing.at = performance.now();
  if (key === "Backspace") field.value = [...field.value].slice(0, -1).join("");
  else if ([...key].length === 1 && field.value.length !== field.maxLength) field.value += key;
  field.dispatchEvent(new Event("input"));
  toast(t("ui.stillTyping"));
}

export function guardTyping() {
  function noteInput({ target }: Event) {
    if (target instanceof HTMLInputElement && target.type === "text")
      typing = { field: target, at: performance.now() };
  }
  addEventListener("input", noteInput, true);
  addEventListener("keydown", keepTyping, true);
  addEventListener("pointerdown", stopTyping, true);
  addEventListener("submit", stopTyping, true);
}
