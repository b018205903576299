// /m/CODE/overlay, and likewise behind a party and a tournament: a page for a stream or a big screen.
// It runs unattended, so it has no controls, and it draws no code.

import { render } from "preact";
import { randomKey, recall, remember } from "../base/storage";
import { server } from "../net/connection";
import { isolate, t } from "../text/messages";
import { useDistinctHues } from "../ui/colours";
import { useTitle } from "../ui/page";
import { Scene } from "./big-screen";
import { matchCard, tableCard } from "./cards";
import { CardPanel } from "./panel";
import { Programme } from "./programme";
import { SOURCES } from "./sources";
import "./overlay.css";

const TICK_EVERY = 200;
const [LINES, LINES_ON_BIG_SCREEN, MOST_LINES] = [10, 15, 48];

interface OverlayProps {
  programme: Programme;
  isBig: boolean;
  lines: number;
}

/** Between races it has the table. The big screen has a party's table as its scene instead. */
function Standings({ programme, isBig, lines }: OverlayProps) {
  const { title, tournament } = programme.listing.value;
  useDistinctHues((programme.justEnded ?? programme.onAir.value?.match)?.state);
  const isBetweenRaces = !programme.isRunning && !programme.justEnded;
  const table = isBetweenRaces && (tournament || !isBig) && tableCard(programme);
  const card = table || matchCard(programme);
  if (!card) return null;
  return <CardPanel card={card} title={title ? isolate(title) : t("ui.product")} lines={lines} />;
}

function Trouble({ programme }: { programme: Programme }) {
  const trouble = programme.trouble.value ?? (server.status === "offline" ? "offline" : null);
  return (
    <p class="trouble" role="status">
      {trouble && t(`overlay.trouble.${trouble}`)}
    </p>
  );
}

export function Overlay(props: OverlayProps) {
  const { programme, isBig } = props;
  useTitle(t("overlay.title"));
  return (
    <main class={isBig ? "overlay felt" : "overlay"}>
      {isBig && (
        <div class="scene">
          <Scene programme={programme} />
        </div>
      )}
      <Standings {...props} />
      <Trouble programme={programme} />
    </main>
  );
}

export function showOverlay(container: HTMLElement, kind: string, code: string) {
  // Under the browser's own token it would be the streamer: barred from watching their race, and
  // present as its host. Keeping this one gets it past a lock that came after it.
  const token = recall("overlayToken", "") || randomKey();
  remember("overlayToken", token);
  server.start({ name: "Overlay", token });

  const query = new URLSearchParams(location.search);
  const isBig = query.has("full");
  const asked = Math.min(Math.floor(Number(query.get("rows"))) || LINES, MOST_LINES);
  const root = document.documentElement;
  root.classList.add("broadcast", isBig ? "full" : "clear");
  // A dark scheme would give the page an opaque canvas.
  root.dataset.theme = "light";

  const programme = new Programme(SOURCES[kind](code));
  setInterval(() => (programme.now.value = server.now()), TICK_EVERY);
  const lines = isBig ? LINES_ON_BIG_SCREEN : asked;
  render(<Overlay programme={programme} isBig={isBig} lines={lines} />, container);
  programme.run();
}
