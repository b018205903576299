// Which page is open. Links within the site are followed without a reload.

import { batch, signal } from "@preact/signals";
import type { VNode } from "preact";
import { BASE } from "../base/address";

/** One stay on a page. A page's component gets it as its props. */
export interface Visit {
  /** The first two parts of the path, as in `m` and `K7QM3X`. */
  page: string;
  param: string;
  query: URLSearchParams;
  /** Aborts when the visitor leaves. */
  closed: AbortSignal;
  /** Differs for each stay, so that a page starts afresh even at the same address. */
  id: number;
}

let stay = new AbortController();
let lastId = 0;

function fromAddress(): Visit {
  const [page, param = ""] = location.pathname.slice(new URL(BASE).pathname.length).split("/");
  // A link may bring the end of a sentence along. The server takes that off a path, but only we
  // know that it is no part of a query, unless of a seed.
  const search =
    page === "play" ? location.search : location.search.replace(/([.,;:!?)\]*_]|%20)+$/, "");
  return { page, param, query: new URLSearchParams(search), closed: stay.signal, id: ++lastId };
}

export const visit = signal(fromAddress());
/** A screen that lies over the page, which goes on under it. */
export const layer = signal<VNode | null>(null);
/** The path at which a layer added an entry to the history, until that entry is left. */
let layeredAt = "";

function route() {
  layeredAt = "";
  const left = stay;
  stay = new AbortController();
  left.abort();
  batch(() => {
    layer.value = null;
    visit.value = fromAddress();
  });
}

/** Go to a path relative to the base, such as `m/K7QM3X`. `state` becomes `history.state`. */
export function go(path: string, { replace = false, state = null as unknown } = {}) {
  history[replace ? "replaceState" : "pushState"](state, "", new URL(path, BASE));
  route();
}

/** Open the same page afresh. */
export const revisit = () => go(location.href, { replace: true, state: history.state });

/** Say what a reload should come back to, and leave the page as it is. */
export function setAddress(path: string, state: unknown = history.state) {
  const { href } = new URL(path, BASE);
  // Safari refuses more than 100 of these in 30 seconds.
  if (href !== location.href || state !== history.state) history.replaceState(state, "", href);
}

/** Cover the page with a screen, until Back is pressed or `layer` is set to null. */
export function showLayer(screen: VNode) {
  if (!layeredAt) history.pushState(history.state, "");
  layeredAt = location.pathname;
  layer.value = screen;
}

function followHistory() {
  if (layeredAt !== location.pathname) return route();
  // A layer that was closed in another way has left its entry behind.
  if (!layer.value) history.back();
  layeredAt = "";
  layer.value = null;
}

function followLink(event: MouseEvent) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link?.href.startsWith(BASE) || link.hasAttribute("download") || link.target) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
}

export function startRouter() {
  addEventListener("popstate", followHistory);
  addEventListener("click", followLink);
}
