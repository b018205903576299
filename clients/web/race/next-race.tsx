// The way from a finished match to the present: on its results, and beside its replay.

import { server } from "../net/connection";
import type { Match } from "../net/match";
import { seriesIsOver, useParty } from "../net/party";
import { t } from "../text/messages";
import { Button, LinkButton } from "../ui/button";
import { Banner } from "../ui/panels";
import { go, visit } from "../ui/router";
import { useSecondsUntil } from "./readiness";
import { hasCompany } from "./roles";

/** The party's later match, unless that is over too. */
const openRace = ({ next_race: next }: MatchState) => (next?.phase === "finished" ? null : next);

function label({ party, state, seated }: Match) {
  const open = openRace(state);
  if (open?.phase === "racing") return t("race.next.go");
  if (open && party?.rounds) return t("race.next.joinRound", { round: party.counted + 1 });
  if (open) return t(seated ? "race.next.joinRematch" : "race.next.join");
  if (party?.rounds) return t(seriesIsOver(party) ? "race.next.series" : "race.next.round");
  return t(seated && state.starts_at !== null ? "race.next.rematch" : "race.next.again");
}

/** `even` has the goals evened out on arrival, before the player is ready. */
async function enterNext(match: Match, fields: Omit<Fields<"rematch">, "match">, even = false) {
  const { state, party, seated } = match;
  const { closed } = visit.peek();
  const { match: next } = await match.ask("rematch", fields);
  // A party's lobby waits for the others, so the press can also mean "ready".
  const ready = seated && (!!party || state.total <= 2);
  if (!closed.aborted) go(`m/${next}`, { replace: true, state: { ready, even } });
}

/** A rematch starts once all have pressed for it, often before its lobby could offer this. */
export function EvenRematch({ match }: { match: Match }) {
  const { lopsided, next_race: next } = match.state;
  const isHost = match.may("lock") && match.may("rematch") && hasCompany(match.state);
  if (!lopsided || !isHost || (next && next.phase !== "lobby")) return null;
  return (
    <Banner look="even-rematch" text={t("race.next.lopsided")}>
      <Button icon="scales" onPress={() => enterNext(match, {}, true)}>
        {t("race.evenOut")}
      </Button>
    </Banner>
  );
}

/** Opens the next race, or joins the one that another player has opened. */
export function NextRace({ match, look = "primary" }: { match: Match; look?: string }) {
  const { state, seated } = match;
  const open = openRace(state);
  const mayAsk = match.may("rematch");
  return (
    <>
      {mayAsk && (
        <Button look={`large ${look}`} onPress={() => enterNext(match, {})}>
          {label(match)}
        </Button>
      )}
      {mayAsk && !open && state.settings.public && match.may("lock") && (
        <Button look="large" onPress={() => enterNext(match, { public: false })}>
          {t("race.next.private")}
        </Button>
      )}
      {open && (!seated || !mayAsk) && (
        <LinkButton href={`m/${open.match}?watch`} look="large">
          {t("race.next.watch")}
        </LinkButton>
      )}
    </>
  );
}

const StartsIn = ({ at }: { at: number }) => (
  <b role="timer">{t("race.next.startsIn", { seconds: useSecondsUntil(at) })}</b>
);

/** How the next race stands, for someone who is still reading the last one's results. */
export function NextRaceNews({ state }: { state: MatchState }) {
  const next = state.next_race;
  const at = next?.phase === "countdown" ? next.starts_at : next?.auto_start_at;
  const isDue = next?.phase === "countdown" || next?.phase === "lobby";
  return (
    <div class={next ? "offer next-race" : "unseen"}>
      <p role="status">{next && t(`race.next.is.${next.phase}`)}</p>
      {isDue && at && <StartsIn at={at} />}
      {next?.phase === "finished" && (
        <LinkButton href={`m/${next.match}?results`} look="chip">
          {t("race.next.latest")}
        </LinkButton>
      )}
    </div>
  );
}

const Earlier = ({ path }: { path: string }) => (
  <Banner look="present" text={t("race.next.earlier")}>
    <LinkButton href={path}>{t("race.next.latest")}</LinkButton>
  </Banner>
);

/** One of the match's own players is still at the party, and hears of its next race. */
function AtParty({ party, match }: { party: string; match: string }) {
  const { value: now } = useParty(party);
  if (!now || now.match === match) return null;
  const hasOthers = now.members.some((x) => x.connected && x.player !== server.player);
  if (now.over || !hasOthers) return <Earlier path={`party/${party}`} />;
  return (
    <Banner look="present" text={t("race.next.isOn")}>
      <LinkButton href={`party/${party}`} look="primary">
        {t("race.next.joinIt")}
      </LinkButton>
    </Banner>
  );
}

/** For a replay. */
export function WayToPresent({ state: { match, party, rematch, seated } }: { state: MatchState }) {
  if (party && seated) return <AtParty party={party} match={match} />;
  return rematch ? <Earlier path={party ? `party/${party}` : `m/${rematch}`} /> : null;
}
