// Hands the player a text as a download.

import { h } from "./dom.js";

/** @type {(name: string, text: string, type: string) => void} */
export function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
