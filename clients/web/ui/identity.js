// Keeps the page true to who the player is, and warns if this browser can't remember them.

import { isSaved } from "../base/storage.js";
import { server } from "../net/connection.js";
import { readCookie, saveCookie } from "../net/identity-cookie.js";
import { button, notify } from "./controls.js";
import { h } from "./dom.js";
import { go } from "./router.js";

export function followIdentity() {
  let { player, name } = server;
  let checked = false;
  server.identified.listen(null, async () => {
    const changed = player && player !== server.player;
    const renamed = player && name !== server.name;
    ({ player, name } = server);
    // A match's page would take a seat for the new player, so that one is left.
    if (changed && document.querySelector(".page.profile")) go("profile", { replace: true });
    else if (changed)
      go(/\/m\/\w+\/?$/.test(location.pathname) ? "" : location.href, { replace: true });
    if (changed) notify(`this device now plays as ${name}`);
    if (checked && !renamed) return;
    const first = !checked;
    checked = true;
    await saveCookie();
    if (first && !isSaved("token") && !(await readCookie())) warnOfForgetting();
  });
}

function warnOfForgetting() {
  /** @type {HTMLElement} */
  const warning = h(
    "aside",
    { class: "panel refused", "aria-label": "Storage is blocked" },
    h("h2", "", "This browser will forget you"),
    h(
      "p",
      { role: "alert" },
      "It blocks this site's cookies and storage. If you reload or close the page, you lose your ",
      "seat and your profile. Allow them, or make a recovery key under Profile.",
    ),
    button("Play anyway", () => warning.remove(), "primary"),
  );
  document.body.append(warning);
}
