// Keeps the client for playing offline, and never lets an old one stay once the server is newer.

import { effect } from "@preact/signals";
import { BASE } from "../base/address";
import { server } from "../net/connection";
import { fileOf, language } from "../text/language";

const root = document.documentElement;
const VERSION = root.dataset.version;
// As shell/service-worker.js names it.
const CACHE = `${BASE} ${VERSION}`;

/** Browsers run a service worker only on HTTPS and on loopback, and not in every private window. */
export async function keepForOffline() {
  try {
    await navigator.serviceWorker.register(`${BASE}sw.js`);
    const cache = await caches.open(CACHE);
    effect(() => {
      const { tag, messages } = language.value;
      cache.put(fileOf(tag), new Response(JSON.stringify(messages))).catch(() => {});
    });
  } catch {
    // The client works as before, but only online.
  }
}

async function reloadIfOutdated() {
  const served = await fetch(`${BASE}static/version.json`, { cache: "no-store" })
    .then((reply) => reply.json())
    .catch(() => VERSION);
  if (served === VERSION) return;
  // Without this copy to fall back on, the reload waits for the server's page, however slow it is.
  await globalThis.caches?.delete(CACHE).catch(() => {});
  location.reload();
}

/**
 * An upgrade ends every connection, so each change of the connection is the time to look. A reload
 * loses no move: a game alone is saved, and so are a race's waiting moves.
 */
export function reloadWhenOutdated() {
  // A page that has just come from the server is current. To look even then could reload it
  // without end, while nodes of two versions share an address.
  let isFresh = !root.hasAttribute("data-kept");
  server.statusChanges.listen(null, () => {
    if (!isFresh) reloadIfOutdated();
    isFresh = false;
  });
}
