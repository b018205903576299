// The top of a tournament's page: what it is, how it stands, and what the viewer can do about it.

import type { ComponentChildren } from "preact";
import { usePolled } from "../base/lifetime";
import { DAY, HOUR, MINUTE } from "../base/timers";
import { PlayedBefore } from "../club/recognition";
import { server } from "../net/connection";
import type { Tournament } from "../net/tournaments";
import { headlineOf } from "../text/bots";
import { clock, date, dateAndTime, duration, ordinal, zonedTime } from "../text/format";
import { language } from "../text/language";
import { rich, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button, Form, LinkButton } from "../ui/button";
import { askFirst } from "../ui/dialog";
import { Name } from "../ui/names";
import { NameField, saveName } from "../ui/own-name";
import { entrantsAmong } from "./heats";

/** The time that is left until a moment: as on a stopwatch, or in words if that is an hour away. */
export function TimeLeft({ until }: { until: number }) {
  function read() {
    const left = until - server.now();
    return left < HOUR ? clock(left + 999) : duration(Math.round(left / MINUTE) * MINUTE);
  }
  return <span role="timer">{usePolled(250, read, [until])}</span>;
}

interface PlaqueProps {
  above: ComponentChildren;
  main: ComponentChildren;
  children?: ComponentChildren;
}

export const Plaque = ({ above, main, children }: PlaqueProps) => (
  <div class="plaque">
    <p>{above}</p>
    <b>{main}</b>
    {children}
  </div>
);

function Start({ state: { tournament, edited_at }, at }: { state: Tournament; at: number }) {
  const isFar = usePolled(1000, () => at - server.now() > DAY, [at]);
  return (
    <Plaque
      above={t(isFar ? "tournament.startsOn" : "tournament.startsIn")}
      main={isFar ? date(at) : <TimeLeft until={at} />}
    >
      <time dateTime={new Date(at).toISOString()} translate={false}>
        {zonedTime(at)}
      </time>
      {edited_at && <small>{t("tournament.edited", { at: dateAndTime(edited_at) })}</small>}
      <a
        class="button"
        href={`t/${tournament}/calendar.ics?language=${language.value.tag}`}
        download="tournament.ics"
      >
        {t("tournament.calendar")}
      </a>
    </Plaque>
  );
}

function Stage({ state }: { state: Tournament }) {
  const { phase, outcome, starts_at: startsAt, entrants, rounds, round_names: names } = state;
  if (outcome) {
    const [champion] = entrantsAmong(state, outcome.winners);
    return (
      <Plaque
        above={t(champion ? "tournament.champion" : "tournament.over")}
        main={champion ? <Name who={champion} inText /> : headlineOf(outcome)}
      >
        {champion && <p>{headlineOf(outcome)}</p>}
        <small>{outcome.reasons.map(sentence).join(" ")}</small>
      </Plaque>
    );
  }
  if (phase === "signup" && startsAt) return <Start state={state} at={startsAt} />;
  const stage = <p>{sentence(state.stage)}</p>;
  if (phase === "signup")
    return (
      <Plaque above={t("tournament.signUp.plaque")} main={t("tournament.signUp.open")}>
        {stage}
      </Plaque>
    );
  const left = entrants.filter(({ status }) => status === "in").length;
  const round = names[Math.max(0, rounds.length - 1)];
  return (
    <Plaque
      above={t("tournament.stillIn", { left, total: entrants.length })}
      main={state.on_hold ? t("tournament.paused") : round && sentence(round)}
    >
      {stage}
    </Plaque>
  );
}

function OwnPart({ state }: { state: Tournament }) {
  const { tournament, phase, may, standing, watch, standings } = state;
  const place = standings.find(({ player }) => player === server.player)?.place;
  const withdraw = () => server.ask("withdraw", { tournament });
  const giveUp = () =>
    askFirst({
      title: t("tournament.withdraw.title"),
      text: t("tournament.withdraw.text"),
      agree: t("tournament.withdraw.agree"),
      action: withdraw,
    });
  async function enter() {
    await saveName();
    await server.ask("enter", { tournament });
  }
  return (
    <>
      {may.includes("enter") && (
        <Form look="row start" onSubmit={enter}>
          <NameField />
          <Button look="primary large">{t("tournament.signUp")}</Button>
        </Form>
      )}
      <div class="row own-part">
        {watch && (
          <LinkButton href={`m/${watch}?watch`} look="primary large">
            {t("tournament.watchLive")}
          </LinkButton>
        )}
        <b role="status">{standing && sentence(standing)}</b>
        {place && <span>{t("tournament.came", { place: ordinal(place) })}</span>}
        {may.includes("withdraw") && (
          <Button look="quiet" onPress={phase === "signup" ? withdraw : giveUp}>
            {t("tournament.withdraw")}
          </Button>
        )}
      </div>
    </>
  );
}

export const Heading = ({ state }: { state: Tournament }) => (
  <section class="hero felt">
    <div class="stack">
      <h1>
        <small>{rich("tournament.by", { name: <bdi>{state.owner_name}</bdi> })}</small>
        <bdi>{state.title}</bdi>
      </h1>
      <p>{sentence(state.format)}</p>
      <OwnPart state={state} />
      <PlayedBefore tournament={state.tournament} may={state.may} />
    </div>
    <Stage state={state} />
  </section>
);
