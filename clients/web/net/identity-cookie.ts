// A second copy of who this browser is, in a cookie, for when its storage is erased or blocked.

import { BASE } from "../base/address";
import { recall, remember } from "../base/storage";
import { pause } from "../base/timers";
import { askCookie, early } from "./early";

const RETRY_AFTER = 1000;

/** What the cookie holds. It waits out an outage: to go on as a new player would overwrite it. */
export async function readCookie(asked?: Promise<Response | null>): Promise<{
  token: string;
  name: string;
  named: boolean;
} | null> {
  for (let answer = await (asked ?? askCookie(BASE)); ; answer = await askCookie(BASE)) {
    if (answer && answer.status < 500) return answer.json().catch(() => null);
    await pause(RETRY_AFTER);
  }
}

/** Fills empty storage from the cookie. */
export async function restoreIdentity() {
  if (recall("token", "")) return;
  const kept = await readCookie(early.earlyCookie);
  // Another tab may have been quicker.
  if (!kept || recall("token", "")) return;
  remember("token", kept.token);
  remember("name", kept.name);
  remember("named", kept.named);
}

async function writeCookie() {
  const [token, name, named] = [recall("token", ""), recall("name", ""), recall("named", false)];
  const body = JSON.stringify({ token, name, named });
  const copy = `${new Date().toDateString()} ${BASE} ${body}`;
  if (recall("cookie", "") === copy) return;
  if ((await askCookie(BASE, body))?.ok) remember("cookie", copy);
}

let saving = Promise.resolve();

/** Copies the stored identity to the cookie when it has changed, and renews it once a day. */
export function saveCookie() {
  // One at a time: the answer that comes last sets the cookie, and that may be the older one.
  saving = saving.then(writeCookie);
  return saving;
}
