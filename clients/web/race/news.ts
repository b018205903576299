// Tells a player, in a toast, of what was done to them or to their party.

import { computed } from "@preact/signals";
import { effectUntil } from "../base/lifetime";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { t } from "../text/messages";
import { sentence } from "../text/sentences";
import { toast } from "../ui/toast";
import { UNREADIED } from "./readiness";
import { aboutStandIn, hasCompany, roleOf } from "./roles";

/** Call `tell` for each new value, and not for the first. */
function onChange<T>(closed: AbortSignal, read: () => T, tell: (now: T, before: T) => void) {
  const value = computed(read);
  let before = value.peek();
  effectUntil(closed, () => {
    const [now, was] = [value.value, before];
    before = now;
    if (now !== was) queueMicrotask(() => tell(now, was));
  });
}

export function tellNews(match: Match, closed: AbortSignal) {
  function tellRole(role: ReturnType<typeof roleOf>, before: typeof role) {
    // A guest's party has no owner until they are told who it is.
    if (role === "owner" && before !== "host") toast(t("race.news.owner"));
    if (role === "cohost") toast(t("race.news.cohost"));
  }
  function tellStandIn() {
    const text = hasCompany(match.state) && aboutStandIn(match);
    // A lobby says it for as long as it is true.
    if (text && match.state.phase !== "lobby") toast(text);
  }
  function tellLink(url: string | null, before: string | null) {
    if (url && before && match.may("lock")) toast(t("race.news.link"));
  }
  function isAloneInHeat() {
    const { tournament, phase, total } = match.state;
    return !!tournament && phase === "racing" && total === 1 && match.seated;
  }
  // A tunnel that restarts has no address for a while.
  let lastUrl = server.url;
  function latestUrl() {
    lastUrl = server.url ?? lastUrl;
    return lastUrl;
  }
  onChange(closed, () => roleOf(match.state, server.player), tellRole);
  onChange(closed, () => match.state.stand_in, tellStandIn);
  onChange(closed, latestUrl, tellLink);
  onChange(closed, isAloneInHeat, (isAlone) => isAlone && toast(t("race.news.alone")));
  match.events.listen(closed, (event) => {
    if (event.type === "notice" && event.notice.key !== UNREADIED) toast(sentence(event.notice));
  });
}
