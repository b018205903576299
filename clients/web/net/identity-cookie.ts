// A second copy of who this browser is, in a cookie, for when its storage is erased or blocked.

import { BASE } from "../base/address";
import { recall, remember } from "../base/storage";
import { pause } from "../base/timers";

const RETRY_AFTER = 1000;
const ROUTE = `${BASE}skippy-identity`;
const headers = { "X-Skippy-Identity": new URL(BASE).pathname };

const ask = (options?: RequestInit) => fetch(ROUTE, { headers, ...options }).catch(() => null);

/** What the cookie holds. It waits out an outage: to go on as a new player would overwrite it. */
export async function readCookie(): Promise<{
  token: string;
  name: string;
  named: boolean;
} | null> {
  for (;;) {
    const answer = await ask();
    if (answer && answer.status < 500) return answer.json().catch(() => null);
    await pause(RETRY_AFTER);
  }
}

/** Fills empty storage from the cookie. */
export async function restoreIdentity() {
  if (recall("token", "")) return;
  const kept = await readCookie();
  // Another tab may have been quicker.
  if (!kept || recall("token", "")) return;
  remember("token", kept.token);
  remember("name", kept.name);
  remember("named", kept.named);
}

/** Copies the stored identity to the cookie when it has changed, and renews it once a day. */
export async function saveCookie() {
  const [token, name, named] = [recall("token", ""), recall("name", ""), recall("named", false)];
  const body = JSON.stringify({ token, name, named });
  const copy = `${new Date().toDateString()} ${ROUTE} ${body}`;
  if (recall("cookie", "") === copy) return;
  if ((await ask({ method: "POST", body, keepalive: true }))?.ok) remember("cookie", copy);
}
