// A lobby's main action, and what the lobby is waiting for.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { usePolled, useWork } from "../base/lifetime";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { list } from "../text/format";
import { isolate, type Phrase, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button } from "../ui/button";
import { askName } from "../ui/own-name";
import { aboutStandIn, hasCompany, nameOf } from "./roles";

const NAMES_SHOWN = 3;
/** The key of the server's notice that new terms have made the player unready. */
export const UNREADIED = "terms_changed";

/** Whole seconds until a time by the server's clock, and at least one. */
export const useSecondsUntil = (at: number) =>
  usePolled(100, () => Math.max(1, Math.ceil((at - server.now()) / 1000)), [at]);

function waitingFor(match: Match) {
  const { total, auto_start_at: startsAt, waiting_for: awaited } = match.state;
  if (!match.seated) return t("race.wait.watching");
  const others = awaited.filter((player) => player !== server.player);
  if (total < 2 && !others.length)
    return t(match.may("add_bot") ? "race.wait.invite" : "race.wait.alone");
  if (!match.you?.ready) return t(startsAt ? "race.wait.you" : "race.wait.all");
  if (!others.length) return t("race.wait.away");
  const names = others.flatMap((player) => nameOf(match, player) ?? []).slice(0, NAMES_SHOWN);
  const count = others.length - names.length;
  const rest = count ? [t("race.wait.others", { count })] : [];
  return t("race.wait.names", { names: list([...names.map(isolate), ...rest]) });
}

/** Why the player is no longer ready, until they are again. */
function useUnreadied(match: Match) {
  const told = useSignal<Protocol.Sentence | null>(null);
  useWork(
    (closed) =>
      match.events.listen(closed, (event) => {
        if (event.type === "notice" && event.notice.key === UNREADIED) told.value = event.notice;
      }),
    [match],
  );
  const isPending = match.seated && !match.you?.ready;
  useWork(() => {
    if (!isPending) told.value = null;
  }, [isPending]);
  return isPending && told.value && sentence(told.value);
}

const StartsAnyway = ({ at }: { at: number }) => (
  <b class="grow" role="timer">
    {t("race.wait.startsAnyway", { seconds: useSecondsUntil(at) })}
  </b>
);

function Deadline({ match, at }: { match: Match; at: number }) {
  async function waitLonger() {
    const wasReady = match.you?.ready;
    await match.ask("ready", { ready: false });
    if (wasReady) await match.ask("ready");
  }
  const mayWait = match.may("start") && match.may("ready") && match.state.waiting_for.length > 0;
  return (
    <div class="offer deadline">
      <StartsAnyway at={at} />
      {mayWait && <Button onPress={waitLonger}>{t("race.wait.longer")}</Button>}
    </div>
  );
}

function mainAction(match: Match): { label: Phrase; look: string; act: () => unknown } | null {
  const ready = !match.you?.ready;
  if (match.seated && match.may("ready")) {
    const label = t(ready ? "race.ready" : "race.unready");
    return { label, look: ready ? "primary" : "", act: () => match.ask("ready", { ready }) };
  }
  if (match.seated || !match.may("join")) return null;
  return { label: t("race.join"), look: "primary", act: () => match.join() };
}

/** `children` join the last row of small links. */
export function Readiness({ match, children }: { match: Match; children?: ComponentChildren }) {
  const [main, unreadied, standIn] = [mainAction(match), useUnreadied(match), aboutStandIn(match)];
  const { auto_start_at: startsAt } = match.state;
  return (
    <div class="readiness">
      <div class="row">
        {main && (
          <Button look={`large grow ${main.look}`} onPress={main.act}>
            {main.label}
          </Button>
        )}
        {match.may("start") && (
          <Button look="large" onPress={() => match.ask("start")}>
            {t("race.start")}
          </Button>
        )}
      </div>
      <p class={unreadied ? "offer deadline" : "muted"} role="status">
        {unreadied || waitingFor(match)}
      </p>
      {startsAt && <Deadline match={match} at={startsAt} />}
      {standIn && <p class="muted">{standIn}</p>}
      <div class="row small-links">
        {match.seated && (
          <Button look="quiet" onPress={() => askName(() => match.join())}>
            {t("ui.name.change")}
          </Button>
        )}
        {match.seated && hasCompany(match.state) && (
          <Button look="quiet" onPress={() => match.giveUpSeat()}>
            {t("race.watchInstead")}
          </Button>
        )}
        {children}
      </div>
    </div>
  );
}
