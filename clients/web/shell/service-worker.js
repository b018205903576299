// Keeps one version of the client, so that a game alone can be played offline. The server's own
// page always comes first: the kept one is only for when the server doesn't answer.
// The bundler defines VERSION, and FILES, which are the script and the stylesheet.

const { scope } = self.registration;
// Several servers may share a host, each under a path of its own. shell/offline.ts has this name too.
const CACHE = `${scope} ${VERSION}`;
// Milliseconds to wait for the page on a connection that is up but carries nothing.
const PATIENCE = 4000;

async function keepFiles() {
  const cache = await caches.open(CACHE);
  const page = await fetch(scope, { cache: "no-cache" });
  // During an upgrade, nodes of two versions share the address. The next visit tries again.
  if (!(await page.clone().text()).includes(VERSION)) throw new Error("the page is not this one");
  await cache.addAll(FILES);
  await cache.put(scope, page);
  await self.skipWaiting();
}

async function dropOtherVersions() {
  const others = (await caches.keys()).filter((x) => x.startsWith(`${scope} `) && x !== CACHE);
  await Promise.all(others.map((name) => caches.delete(name)));
  await self.clients.claim();
}

const kept = (request) => caches.match(request, { cacheName: CACHE, ignoreVary: true });

/** The kept front page, made fit for any address, and marked so that it looks for a newer self. */
async function standIn(page) {
  const html = (await page.text())
    .replace('<base href="./">', `<base href="${scope}">`)
    .replace("<html ", "<html data-kept ");
  const names = ["Content-Type", "Content-Security-Policy", "Referrer-Policy"];
  return new Response(html, { headers: names.map((name) => [name, page.headers.get(name) ?? ""]) });
}

async function navigate(request) {
  const asked = fetch(request);
  const late = new Promise((giveUp) => setTimeout(giveUp, PATIENCE));
  const answer = await Promise.race([asked, late]).catch(() => null);
  // A proxy or a tunnel answers 5xx for a server that is down.
  if (answer && answer.status < 500) return answer;
  const page = await kept(scope);
  return page ? standIn(page) : asked;
}

self.addEventListener("install", (event) => event.waitUntil(keepFiles()));
self.addEventListener("activate", (event) => event.waitUntil(dropOtherVersions()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const [path] = request.url.slice(scope.length).split(/[?#]/);
  // The client's own pages. Other things may live on this host, and /healthz must never look well.
  const isPage = /^(|play|replay|daily|quick|leaderboard|profile|([mcstp]|party)\/[^.]+)$/.test(
    path,
  );
  if (request.mode === "navigate" && isPage) event.respondWith(navigate(request));
  else if (/^static\/[\w-]+-[A-Z0-9]{8}\./.test(path))
    event.respondWith(kept(request).then((file) => file ?? fetch(request)));
});
