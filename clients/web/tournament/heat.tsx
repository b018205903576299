// What a tournament adds to a match's page: a heat's lobby, its results, and the way to the bracket.

import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { usePolled, useWork } from "../base/lifetime";
import { every } from "../base/timers";
import { DownloadCsv } from "../club/scores";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { isPassing } from "../net/refusal";
import { directions, type Tournament, useTournament } from "../net/tournaments";
import { Chat } from "../race/chat";
import { NewToSkippy } from "../race/lobby";
import { Standings } from "../race/standings";
import { headlineOf } from "../text/bots";
import { ordinal } from "../text/format";
import { isolate, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button, LinkButton } from "../ui/button";
import { Name } from "../ui/names";
import { Page } from "../ui/page";
import { Banner, Panel } from "../ui/panels";
import { go } from "../ui/router";
import { Plaque, TimeLeft } from "./heading";
import { entrantsAmong, findHeat } from "./heats";
import { isBusy, useEscort } from "./summons";
import "./tournament.css";

// Seconds to read the results, before someone with no heat to race is taken to watch one.
const READING_TIME = 12;

/**
 * A heat's spectator goes to their own heat at once, a player who is done has
 * time to read the results, and one who has a race ahead or in hand stays.
 */
export function useHeat({ state, entered, seated, you }: Match) {
  const isInPlay = seated && state.phase !== "finished" && (you?.status ?? "racing") === "racing";
  const mustStay = !entered || isInPlay;
  useEscort(mustStay ? "never" : seated ? "lastCall" : "atOnce");
}

/** Take the seat if the heat has one for this player, and watch if not. */
export async function enterHeat(match: Match) {
  await match.join().catch((error) => {
    if (isPassing(error)) throw error;
    return match.watch();
  });
}

/** For a heat's replay. */
export function WayToBracket({ tournament }: { tournament: string }) {
  useEscort("atOnce");
  return (
    <Banner look="present" text={t("tournament.heat.replay")}>
      <LinkButton href={`t/${tournament}`}>{t("tournament.bracket")}</LinkButton>
    </Banner>
  );
}

const PlayerLine = ({ who, children }: { who: Who; children: ComponentChildren }) => (
  <li>
    <div class="grow">
      <Name who={who} />
    </div>
    {children}
  </li>
);

export function HeatLobby({ match }: { match: Match }) {
  const { state, code } = match;
  const { value: whole } = useTournament(state.tournament ?? "");
  const heat = findHeat(whole, code);
  const seated = state.players.map(({ player }) => player);
  const awaited = state.waiting_for.filter((player) => !seated.includes(player));
  const people = [...state.players, ...(whole ? entrantsAmong(whole, awaited) : [])];
  const startsBy = heat?.starts_by ?? state.auto_start_at ?? 0;
  const isAhead = usePolled(250, () => startsBy > server.now(), [startsBy]);
  const title = heat ? sentence(heat.name) : t("tournament.heat");
  return (
    <Page title={title} look="tournament heat-lobby">
      <section class="hero felt">
        <div class="stack">
          <h1>
            <small>
              <bdi>{whole?.title}</bdi>
            </small>
            {title}
          </h1>
          <p>
            {t("tournament.heat.goal", { goal: state.settings.goal })}{" "}
            {heat && sentence(heat.stake)}
          </p>
          <div class="row">
            <LinkButton href={`t/${state.tournament}`}>{t("tournament.bracket")}</LinkButton>
          </div>
        </div>
        {isAhead && (
          <Plaque above={t("tournament.heat.within")} main={<TimeLeft until={startsBy} />}>
            <p>{t("tournament.heat.sooner")}</p>
          </Plaque>
        )}
      </section>
      <div class="columns">
        <Panel title={t("tournament.heat.players")}>
          <ul class="lines roster">
            {people.map((who) => (
              <PlayerLine key={who.player} who={who}>
                {state.players.some((x) => x.player === who.player && x.connected) ? (
                  <span class="chip good">{t("tournament.heat.here")}</span>
                ) : (
                  <span class="chip">{t("tournament.heat.awaited")}</span>
                )}
              </PlayerLine>
            ))}
          </ul>
        </Panel>
        <Panel title={t("tournament.heat.chat")}>
          <Chat match={match} />
        </Panel>
      </div>
      {match.seated && (
        <section class="panel folds">
          <NewToSkippy />
        </section>
      )}
    </Page>
  );
}

function WayToWatch({ other }: { other: string }) {
  const left = useSignal(READING_TIME);
  const isStaying = useSignal(false);
  const watch = () => go(`m/${other}?watch`, { replace: true });
  function count() {
    left.value = isBusy() ? READING_TIME : left.value - 1;
    if (left.value <= 0) watch();
  }
  function stay() {
    isStaying.value = true;
  }
  useWork((closed) => isStaying.value || every(1000, closed, count), [isStaying.value, other]);
  return (
    <div class="offer">
      <p class="grow" role="timer">
        {isStaying.value
          ? t("tournament.onward.live")
          : t("tournament.onward", { seconds: left.value })}
      </p>
      <Button onPress={watch}>{t("tournament.onward.now")}</Button>
      {!isStaying.value && <Button onPress={stay}>{t("tournament.onward.stay")}</Button>}
    </div>
  );
}

function headline(whole: Tournament | undefined, code: string) {
  if (whole?.set_aside.includes(code)) return t("tournament.heat.setAside");
  const heat = findHeat(whole, code);
  const words = heat?.verdict ?? heat?.outcome?.headline;
  return words ? sentence(words) : t("tournament.heat.over");
}

function whatNext(whole: Tournament, heat?: Protocol.Heat) {
  if (heat?.sealed) return t("tournament.heat.sealed");
  const own = heat?.final && whole.standings.find(({ player }) => player === server.player);
  if (own) return t("tournament.came", { place: ordinal(own.place) });
  return sentence((whole.match && whole.standing) || whole.stage);
}

export function HeatResults({ match }: { match: Match }) {
  const { state, code } = match;
  const tournament = state.tournament ?? "";
  const { value: whole } = useTournament(tournament);
  const heat = findHeat(whole, code);
  const winners = whole && heat?.outcome ? entrantsAmong(whole, heat.outcome.winners) : [];
  const reasons = heat?.outcome?.reasons.map(sentence).join(" ");
  const other = directions.value[tournament]?.watch;
  return (
    <Page title={t("tournament.heat.results", { code: isolate(code) })} look="tournament results">
      <section class="hero felt">
        <div class="stack">
          <h1>
            <small>
              <bdi>{whole?.title}</bdi>
              {heat && ` · ${sentence(heat.name)}`}
            </small>
            {headline(whole, code)}
          </h1>
          <p role="status">{whole && whatNext(whole, heat)}</p>
          {!!reasons && <p>{reasons}</p>}
          {match.seat?.loss && <p>{match.seat.loss}</p>}
          <div class="row">
            <LinkButton href={`t/${tournament}`} look={whole?.match ? "large" : "primary large"}>
              {t(whole?.standings.length ? "tournament.places" : "tournament.bracket")}
            </LinkButton>
            {heat?.may.includes("record") && (
              <>
                <LinkButton href={`m/${code}`} look="large">
                  {t("tournament.way.record")}
                </LinkButton>
                <LinkButton href={`m/${code}?review`} look="large">
                  {t("tournament.heat.review")}
                </LinkButton>
              </>
            )}
          </div>
          {match.sawItLive && other && other !== code && <WayToWatch other={other} />}
        </div>
        {winners.length > 0 && (
          <div class="plaque">
            <p>{t(heat?.final ? "tournament.champion" : "tournament.heat.through")}</p>
            {winners.map((who) => (
              <Name key={who.player} who={who} />
            ))}
            {heat?.outcome && heat.status === "walkover" && (
              <small>{headlineOf(heat.outcome)}</small>
            )}
          </div>
        )}
      </section>
      <div class="columns">
        {state.starts_at !== null && (
          <Panel
            title={t("tournament.heat.standings")}
            tool={<DownloadCsv code={code} look="chip" />}
          >
            <Standings match={match} />
          </Panel>
        )}
        <Panel title={t("tournament.heat.chat")}>
          <Chat match={match} />
        </Panel>
      </div>
    </Page>
  );
}
