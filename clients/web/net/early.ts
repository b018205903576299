// The two requests that shell/boot.js begins while the script loads, which saves a first visit three
// round trips. The boot script needs this module too, so it keeps to old syntax.

/** What the boot script has begun. */
export var early = window as { earlySocket?: WebSocket; earlyCookie?: Promise<Response | null> };

export function openSocket(base: string) {
  return new WebSocket(base.replace(/^http/, "ws").concat("ws"), "skippy.v1.json");
}

/** Reads the identity cookie, or with a `body` writes it. Gives null if there is no answer. */
export function askCookie(base: string, body?: string) {
  return fetch(base.concat("skippy-identity"), {
    method: body ? "POST" : "GET",
    headers: { "X-Skippy-Identity": new URL(base).pathname },
    body: body,
    keepalive: !!body
  }).catch(function () {
    return null;
  });
}
