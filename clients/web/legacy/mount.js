// Puts a hand-built screen in the page, and lets such a screen hold components.

import { h, render } from "preact";
import { visit } from "../ui/router.js";

/** @type {{container: HTMLElement, shown: () => void, fail: (error: unknown) => void}} */
let current;
/** @type {Set<HTMLElement>} */
const islands = new Set();

/** @param {HTMLElement} element */
export function dropIsland(element) {
  render(null, element);
  islands.delete(element);
}

/** @type {(container: HTMLElement, closed: AbortSignal, shown: () => void, fail: (error: unknown) => void) => void} */
export function host(container, closed, shown, fail) {
  current = { container, shown, fail };
  closed.addEventListener("abort", () => {
    for (const box of document.querySelectorAll("dialog")) box.close();
    for (const element of islands) dropIsland(element);
  });
}

/**
 * A component as an element. It lasts until its screen is replaced.
 * @type {<P>(component: import("preact").ComponentType<P>, props: P) => HTMLElement}
 */
export function island(component, props) {
  const element = document.createElement("div");
  element.className = "contents";
  render(h(/** @type {import("preact").ComponentType} */ (component), props ?? {}), element);
  islands.add(element);
  return element;
}

/** @type {(title: string, screen: HTMLElement) => void} */
export function mount(title, screen) {
  document.title = title ? `${title} · Skippy Race` : "Skippy Race";
  for (const box of document.querySelectorAll("dialog")) box.close();
  current.container.replaceChildren(screen);
  current.shown();
  for (const element of islands) if (!element.isConnected) dropIsland(element);
  scrollTo(0, 0);
}

/** @param {unknown} error */
export const showFailure = (error) => current.fail(error);

export const pageSignal = () => visit.peek().closed;
