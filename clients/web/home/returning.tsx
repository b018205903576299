// The ways back for a returning player: to a race under way, a tournament, a party or the daily deal.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useOwned, useWork } from "../base/lifetime";
import { recall, remember } from "../base/storage";
import { MINUTE } from "../base/timers";
import { server } from "../net/connection";
import { isPassing } from "../net/refusal";
import { useReply } from "../net/replies";
import { pagePath } from "../race/invite";
import { date, dateAndTime, duration, facts, nameList, ordinal } from "../text/format";
import { isolate, type Phrase, t } from "../text/messages";
import { useEscort } from "../tournament/summons";
import { LinkButton } from "../ui/button";
import { Icon } from "../ui/icon";
import { hasChosenName } from "../ui/own-name";
import { Banner } from "../ui/panels";

const MOST_SHOWN = 3;

/** For a player who left the page in mid-race. */
export function UnfinishedRace() {
  const match = recall("race", "");
  const { value: state, error } = useReply("look", match ? { match } : null);
  const you = state?.players.find(({ player }) => player === server.player);
  const isKnown = state?.match === match;
  const isOn =
    state?.phase !== "finished" && state?.seated && (you?.status ?? "racing") === "racing";
  const isGone = (isKnown && !isOn) || (!!error && !isPassing(error));
  useWork(() => isGone && remember("race", ""), [isGone]);
  if (!isKnown || !isOn) return null;
  return (
    <Banner text={t("home.running")}>
      <LinkButton href={`m/${match}`} look="primary">
        {t("home.running.back")}
      </LinkButton>
    </Banner>
  );
}

interface CardProps {
  href: string;
  title: ComponentChildren;
  about: Phrase;
  chip: Phrase | false;
  isLive: boolean;
}

const Card = ({ href, title, about, chip, isLive }: CardProps) => (
  <a class="panel row joined" href={href}>
    <div class="grow">
      <b>{title}</b>
      <p class="muted">{about}</p>
    </div>
    {chip && <span class={isLive ? "chip good" : "chip"}>{chip}</span>}
    <Icon name="forward" />
  </a>
);

function TournamentCard({ own }: { own: Reply<"tournaments">["tournaments"][number] }) {
  const { tournament, title, phase, starts_at: at, entrants: count } = own;
  return (
    <Card
      href={`t/${tournament}`}
      title={<bdi>{title}</bdi>}
      about={facts(
        t("home.tournament"),
        phase === "signup" && at ? dateAndTime(at) : t("home.tournament.entrants", { count }),
      )}
      chip={t(`home.stage.${phase}`)}
      isLive={phase === "running"}
    />
  );
}

const hasRaceOn = ({ over, connected }: Protocol.RecentParty) => !over && connected > 0;

const isWaiting = (party: Protocol.RecentParty) => hasRaceOn(party) || party.deal_due_at !== null;

const timeUntil = (at: number) =>
  duration(Math.max(1, Math.floor((at - server.now()) / MINUTE)) * MINUTE);

function chipOf(party: Protocol.RecentParty) {
  if (hasRaceOn(party)) return t("home.party.racing");
  if (party.deal_due_at !== null) return t("home.party.deal");
  if (party.connected) return t("home.party.here", { count: party.connected });
  return party.news > 0 && t("home.party.news");
}

function PartyCard({ own }: { own: Protocol.RecentParty }) {
  const { party, title, names, at, deal_due_at: due, season_place: place, news } = own;
  const company = names.length > 0 && t("home.party.with", { names: nameList(names) });
  const standing = place !== null && t("home.party.place", { place: ordinal(place) });
  const about = facts(standing, title ? company : null) || date(at);
  // The party's plain link would lead into a lobby that nobody is in.
  const wantsPage = !own.over && !hasRaceOn(own) && (due !== null || news > 0);
  return (
    <Card
      href={wantsPage ? pagePath(party) : `party/${party}`}
      title={title ? <bdi>{title}</bdi> : company || t("party.named", { code: isolate(party) })}
      about={due === null ? about : t("home.party.due", { wait: timeUntil(due) })}
      chip={chipOf(own)}
      isLive={isWaiting(own) || own.connected > 0}
    />
  );
}

function DailyCard({ daily }: { daily?: Reply<"daily"> }) {
  const { streak = 0, you, total = 0, played, attempt } = daily ?? {};
  const result = you && t("home.daily.place", { place: ordinal(you.place), total });
  const run = streak > 0 && t("club.daily.streak", { streak });
  const state = attempt ? "unfinished" : played ? "played" : "open";
  return (
    <Card
      href="daily"
      title={t("club.daily.today")}
      about={facts(run, result) || t("home.daily.about")}
      chip={!!daily && t(`home.daily.${state}`)}
      isLive={state !== "played"}
    />
  );
}

/** Those with something waiting come first. A race against bots alone is not worth going back to. */
function partiesToShow(parties: Protocol.RecentParty[]) {
  const waiting = parties.filter(isWaiting);
  const others = parties.filter((x) => !isWaiting(x) && (x.members > 1 || x.title));
  return [...waiting, ...others].slice(0, Math.max(MOST_SHOWN, waiting.length));
}

/** Keeps the height that an element had at the last visit, until its content has come. */
function useKeptRoom(isLoading: boolean) {
  const element = useRef<HTMLDivElement>(null);
  const kept = useOwned(() => recall("homeRoom", 0), []);
  useLayoutEffect(() => {
    const height = element.current?.offsetHeight ?? 0;
    if (!isLoading && height !== recall("homeRoom", 0)) remember("homeRoom", height);
  });
  return { element, room: isLoading ? kept : 0 };
}

/** A player's tournaments, parties and daily deal. A newcomer has none, and nothing is drawn. */
export function Returning() {
  const entered = useReply("tournaments", {});
  const recent = useReply("parties", {});
  useEscort("atOnce");
  // All that are still to be decided, and the latest of the rest if there is room.
  const tournaments = (entered.value?.tournaments ?? []).filter(
    ({ phase }, index) => phase !== "finished" || index < MOST_SHOWN,
  );
  const parties = partiesToShow(recent.value?.parties ?? []);
  const hasGroups = tournaments.length + parties.length > 0;
  // A newcomer who types a name here is still one.
  const wasNamed = useOwned(hasChosenName, []);
  const asksDaily = hasGroups || wasNamed;
  const daily = useReply("daily", asksDaily ? { limit: 1 } : null);
  const hasRaced = recall("race", null) !== null;
  const showsDaily = hasGroups || (!!daily.value && (hasRaced || daily.value.streak > 0));
  const replies = [entered, recent, ...(asksDaily ? [daily] : [])];
  const { element, room } = useKeptRoom(replies.some(({ value, error }) => !value && !error));
  if (!showsDaily && !room) return null;
  return (
    <div class="returning" ref={element} style={{ minHeight: `${room}px` }}>
      {tournaments.length > 0 && (
        <nav class="parties" aria-label={t("home.tournaments")}>
          {tournaments.map((own) => (
            <TournamentCard key={own.tournament} own={own} />
          ))}
        </nav>
      )}
      {parties.length > 0 && (
        <nav class="parties" aria-label={t("home.parties")}>
          {parties.map((own) => (
            <PartyCard key={own.party} own={own} />
          ))}
        </nav>
      )}
      {showsDaily && <DailyCard daily={daily.value} />}
    </div>
  );
}
