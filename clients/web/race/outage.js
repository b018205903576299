// Tells of a lost connection, and of the new link that a shared server has after a restart.

import { notify } from "../legacy/controls.js";
import { h, setText } from "../legacy/dom.js";
import { server } from "../net/connection.js";

/** @import { Match } from "../legacy/match.js" */

const LONG_OUTAGE = 30_000;

/** @type {(match: Match, signal: AbortSignal) => void} */
export function warnOfOutage(match, signal) {
  const notice = h("p", { class: "notice offline", role: "status" });
  let timer = 0;
  function hide() {
    clearTimeout(timer);
    notice.remove();
  }
  // A tunnel never comes back at its old address, and this page can't learn the new one.
  function advise() {
    const { owner } = match.state;
    if (owner && owner !== server.player)
      notice.append(h("br"), "Ask the host if the link has changed.");
  }
  signal.addEventListener("abort", hide);
  match.listen(signal, ({ type }) => {
    if (type === "online" || type === "refused") hide();
    if (type !== "offline" || notice.isConnected) return;
    setText(notice, "Reconnecting…");
    document.body.append(notice);
    timer = setTimeout(advise, LONG_OUTAGE);
  });
}

/** @type {(match: Match, signal: AbortSignal) => void} */
export function announceNewLink(match, signal) {
  let known = server.url;
  function compare() {
    if (!server.url) return;
    if (known && known !== server.url && match.hosting)
      notify("The invite link has changed. Send your friends the new one, which is under Host.");
    known = server.url;
  }
  server.statusChanges.listen(signal, compare);
  server.pushes.listen(signal, compare);
}
