// Tells of a slow or lost connection.

import { useSignal } from "@preact/signals";
import { usePolled, useWork } from "../base/lifetime";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { duration } from "../text/format";
import { t } from "../text/messages";
import { Banner } from "../ui/panels";

const LONG_OUTAGE = 30_000;
const SLOW = 1000;

/** A tunnel never comes back at its old address, and this page can't learn the new one. */
function useLinkInDoubt({ state: { owner } }: Match) {
  const isLong = useSignal(false);
  const isOffline = server.status === "offline";
  useWork(
    (closed) => {
      isLong.value = false;
      if (!isOffline) return;
      const timer = setTimeout(() => {
        isLong.value = true;
      }, LONG_OUTAGE);
      closed.addEventListener("abort", () => clearTimeout(timer));
    },
    [isOffline],
  );
  return isLong.value && !!owner && owner !== server.player;
}

/** For a page, whose frame already says that it is reconnecting. */
export const LinkAdvice = ({ match }: { match: Match }) =>
  useLinkInDoubt(match) ? <Banner text={t("race.outage.askHost")} /> : null;

/** For the playing screen's line of messages. */
export function ConnectionNotice({ match }: { match: Match }) {
  const readLag = () => Math.floor((match.seat?.lag ?? 0) / SLOW) * SLOW;
  const [lag, isInDoubt] = [usePolled(250, readLag, [match]), useLinkInDoubt(match)];
  return (
    <div role="status">
      {server.status === "offline" && (
        <p class="notice offline">{t(isInDoubt ? "race.outage.long" : "ui.reconnecting")}</p>
      )}
      {server.online && lag > 0 && (
        <p class="notice lag">
          {t("race.lag")}
          {/* The figure keeps changing, which a screen reader should not read out each time. */}
          <span aria-hidden="true">{duration(lag)}</span>
        </p>
      )}
    </div>
  );
}
