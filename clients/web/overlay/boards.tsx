// The big screen's boards, as the director chooses them.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { every } from "../base/timers";
import { server } from "../net/connection";
import type { LiveBoards } from "../net/live-boards";
import { ordinal } from "../text/format";
import { rich, t } from "../text/messages";
import { Name } from "../ui/names";
import { type Exhibit, Gallery } from "../viewer/gallery";
import { direct, gap, openingShot, pageOf, type Shot } from "./director";

const DIRECT_EVERY = 250;

function Caption({ shot, rows, total }: { shot: Shot; rows: Standing[]; total: number }) {
  const [ahead, behind] = [...rows].sort((a, b) => a.place - b.place);
  if (shot.kind === "field") {
    const { pages } = pageOf(total, shot.page);
    if (pages > 1) return t("overlay.shot.page", { page: (shot.page % pages) + 1, pages });
    return total === 2 ? t("overlay.shot.pair") : t("overlay.shot.field");
  }
  if (shot.kind === "lead" && rows.length)
    return rich("overlay.shot.lead", { name: <Name who={rows[0]} inText /> });
  if (shot.kind !== "fight" || !behind) return t("overlay.shot.finish");
  const cards = Math.abs(gap(ahead, behind));
  return t("overlay.shot.fight", { place: ordinal(ahead.place), cards });
}

export function DirectedBoards({ live }: { live: LiveBoards }) {
  const wanted = useSignal(openingShot(server.now()));
  /** The last shot whose boards have arrived. */
  const shown = useSignal<Shot | null>(null);
  const { total, settings } = live.match.state;

  useWork((closed) => {
    every(DIRECT_EVERY, closed, () => {
      const now = server.now();
      // The opening shot is timed from the start, and not from the countdown.
      if (live.elapsed(now) < 0) wanted.value.since = now;
      else wanted.value = direct(wanted.value, live.match.state, now);
    });
  }, []);

  useWork(
    (closed) => {
      const shot = wanted.value;
      const boards =
        shot.kind === "field"
          ? { offset: pageOf(total, shot.page).start }
          : { follow: shot.players };
      // After a refusal the last boards stay, until the next shot asks again.
      live.want(boards, closed).then(
        () => {
          if (!closed.aborted) shown.value = shot;
        },
        () => {},
      );
    },
    [wanted.value, total],
  );

  // Between the reply and `shown`, the old shot's boards are gone, and its last picture stays.
  const last = useRef<Exhibit[]>([]);
  const shot = shown.value;
  if (shot) {
    const { start, end } = pageOf(total, shot.page);
    const page = live.rowsFrom(start, end - start).map(({ player }) => player);
    const players = shot.kind === "field" ? page : shot.players;
    const exhibits = players.flatMap((player) => live.exhibitOf(player) ?? []);
    if (shot === wanted.value || exhibits.length >= last.current.length) last.current = exhibits;
  }
  const exhibits = last.current;
  return (
    <div class="captioned">
      <h2 class="shot">
        {shot && <Caption shot={shot} rows={exhibits.map(({ row }) => row)} total={total} />}
      </h2>
      <Gallery exhibits={exhibits} goal={settings.goal} delay={settings.spectator_delay} animate />
    </div>
  );
}
