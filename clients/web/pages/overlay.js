// /m/CODE/overlay, and likewise behind a party and a tournament: a page for a stream or a big screen.
// It runs unattended, so it has no controls, and it draws no code.

import { randomKey, recall, remember } from "../base/storage.js";
import { h, setText } from "../legacy/dom.js";
import { mount } from "../legacy/mount.js";
import { server } from "../net/connection.js";
import { bigScreen } from "../overlay/big-screen.js";
import { raceCard, tableCard } from "../overlay/captions.js";
import { cardPanel } from "../overlay/panel.js";
import { Programme } from "../overlay/programme.js";
import { SOURCES } from "../overlay/sources.js";
import "../css/overlay.css";

const DRAW_EVERY = 100;
const [LINES, LINES_ON_BIG_SCREEN, FEWEST_LINES, MOST_LINES] = [10, 15, 4, 48];

/** @type {(kind: string, code: string) => void} */
export function showOverlay(kind, code) {
  const query = new URLSearchParams(location.search);
  // Under the browser's own token it would be the streamer: barred from watching their race, and
  // present as its host. Keeping this one gets it past a lock that came after it.
  const token = recall("overlayToken", "") || randomKey();
  remember("overlayToken", token);
  server.start({ name: "Overlay", token });

  const programme = new Programme(SOURCES[kind](code));
  const big = query.has("full") ? bigScreen(programme) : null;
  const asked = Math.max(FEWEST_LINES, Math.floor(Number(query.get("rows"))) || LINES);
  const panel = cardPanel(big ? LINES_ON_BIG_SCREEN : Math.min(asked, MOST_LINES));
  const trouble = h("p", { class: "trouble", role: "status" });
  document.documentElement.classList.add("broadcast", big ? "full" : "clear");
  mount(
    "Overlay",
    h("main", big ? "overlay felt" : "overlay", big?.element, panel.element, trouble),
  );

  function draw() {
    const { onAir, running, results, listing } = programme;
    const [now, state] = [server.now(), results ?? onAir?.match.state];
    // Between races the big screen has the table beside this panel.
    const table = big || running || results ? undefined : tableCard(listing, now);
    const isHeatOpen = listing.tournament && state?.phase === "lobby";
    const card = (!isHeatOpen && table) || (state && raceCard(state, listing, now));
    panel.update(card, listing.title ?? "Skippy Race", now);
    big?.update(now);
    setText(trouble, programme.trouble || (state && !server.online ? "Reconnecting…" : ""));
  }
  setInterval(draw, DRAW_EVERY);
  programme.run();
}
