// Starts the client: applies the options, connects, and shows the page for the address.

import "./css/base.css";
import "./css/controls.css";
import "./css/board.css";
import "./css/table.css";
import "./css/pages.css";
import { BASE } from "./base/address.js";
import { server } from "./net/connection.js";
import { restoreIdentity } from "./net/identity-cookie.js";
import { followIdentity } from "./ui/identity.js";
import { showFailure } from "./ui/page.js";
import { applyPreferences } from "./ui/preferences.js";
import { clearRefusal, showRefusal } from "./ui/refused.js";
import { startRouter } from "./ui/router.js";
import { guardAgainstSlips } from "./ui/slips.js";

// A page is named by the first part of its path, and exports `show(visit)`.
const pages = {
  "": () => import("./pages/home.js"),
  m: () => import("./pages/match.js"),
  c: () => import("./pages/challenge.js"),
  party: () => import("./pages/party.js"),
  s: () => import("./pages/series.js"),
  t: () => import("./pages/tournament.js"),
  p: () => import("./pages/profile.js"),
  profile: () => import("./pages/profile.js"),
  daily: () => import("./pages/daily.js"),
  quick: () => import("./pages/quick.js"),
  leaderboard: () => import("./pages/leaderboard.js"),
  play: () => import("./pages/solo.js"),
  replay: () => import("./pages/open-record.js"),
};

function startAsPlayer() {
  applyPreferences();
  guardAgainstSlips();
  server.status.listen(null, (status) => {
    if (status === "refused") showRefusal();
    if (status === "online") clearRefusal();
  });
  server.pushes.listen(null, (push) => {
    if (push.type === "address") server.url = push.url;
  });
  followIdentity();
  // A player is called to their heat from any page. Only those who may have one load that.
  server.status.listen(null, async (status) => {
    const reply = status === "online" && (await server.send("tournaments", {}).catch(() => null));
    const open = reply ? reply.tournaments.filter(({ phase }) => phase !== "finished") : [];
    if (open.length) (await import("./tournament/summons.js")).awaitHeats(open);
  });
  restoreIdentity().then(() => {
    server.start();
    startRouter(pages, showFailure);
  });
}

// An overlay has nothing of a player's: no identity, options, notices or dialogs.
const path = location.pathname.slice(new URL(BASE).pathname.length);
const [, kind, code] = /^(m|party|t)\/([^/]+)\/overlay\/?$/.exec(path) ?? [];
if (!document.documentElement.hasAttribute("data-failed")) {
  document.getElementById("boot")?.remove();
  if (kind) import("./pages/overlay.js").then((page) => page.showOverlay(kind, code));
  else startAsPlayer();
}
