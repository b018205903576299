// Passing messages. One shows at a time, in the newest `Toasts` that is in the page.

import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import type { Phrase } from "../text/messages";
import { explain } from "../text/sentences";

const message = signal<Phrase | null>(null);
const outlets = signal<object[]>([]);
let timer = 0;

export function clearToast() {
  message.value = null;
}

export function toast(text: Phrase) {
  message.value = text;
  clearTimeout(timer);
  timer = setTimeout(clearToast, 1800 + 40 * text.length);
}

export const toastError = (error: unknown) => toast(explain(error));

/** Where toasts show. The shell has one; a dialog and the playing screen have their own. */
export function Toasts() {
  const outlet = useRef(null);
  useWork((closed) => {
    outlets.value = [...outlets.value, outlet];
    closed.addEventListener("abort", () => {
      outlets.value = outlets.peek().filter((each) => each !== outlet);
    });
  }, []);
  const text = outlets.value.at(-1) === outlet && message.value;
  return (
    <div class="toasts" role="status">
      {text && <p class="notice">{text}</p>}
    </div>
  );
}
