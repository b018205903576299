// Shows the page for the address, follows links without a reload, and loads stylesheets.

import { BASE } from "../base/address.js";
import { fill } from "./dom.js";

/** @typedef {() => Promise<{show: (visit: Visit) => unknown}>} Loader */

/** @type {(visit: Visit, path: string) => void} */
let open = () => {};
let current = new AbortController();
/** What lies over the page, with a history entry of its own. @type {AbortController | null} */
let layer = null;
let routedPath = "";

function route() {
  layer = null;
  routedPath = location.pathname;
  current.abort();
  current = new AbortController();
  const path = location.pathname.slice(new URL(BASE).pathname.length);
  const [page, param = ""] = path.split("/");
  // A link may bring the end of a sentence along. The server takes that off a path, but only we
  // know that it is no part of a query, unless of a seed.
  const search = page === "play" ? location.search : location.search.replace(/[.,;:!?)\]*_]+$/, "");
  open({ param, query: new URLSearchParams(search), signal: current.signal }, page);
}

/**
 * Go to a path relative to the base, such as `m/K7QM3X`.
 * @type {(path: string, how?: {replace?: boolean, state?: unknown}) => void}
 */
export function go(path, { replace = false, state = null } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", new URL(path, BASE));
  route();
}

/**
 * Let Back close something that covers the page, and not leave the page under it.
 * @param {AbortController} closed
 */
export function closeOnBack(closed) {
  if (!layer) history.pushState(history.state, "");
  layer = closed;
}

function followHistory() {
  if (!layer || location.pathname !== routedPath) return route();
  // A layer that was closed in another way has left its entry behind.
  if (layer.signal.aborted) history.back();
  layer.abort();
  layer = null;
}

/** Aborts when the visitor leaves the page that is open now. */
export const pageSignal = () => current.signal;

/** @type {(title: string, screen: HTMLElement) => void} */
export function mount(title, screen) {
  document.title = title ? `${title} · Skippy Race` : "Skippy Race";
  for (const box of document.querySelectorAll("dialog")) box.close();
  fill(/** @type {Element} */ (document.getElementById("app")), screen);
  scrollTo(0, 0);
}

/** @type {(pages: Record<string, Loader>, fail: (error: unknown) => void) => void} */
export function startRouter(pages, fail) {
  open = async (visit, name) => {
    try {
      if (!Object.hasOwn(pages, name)) throw new Error("there is no such page");
      const page = await pages[name]();
      if (!visit.signal.aborted) await page.show(visit);
    } catch (error) {
      if (!visit.signal.aborted) fail(error);
    }
  };
  addEventListener("popstate", followHistory);
  addEventListener("click", (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!link?.href.startsWith(BASE) || link.download) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href);
  });
  route();
}
