// The ways back for a returning player: to a race under way, a tournament or a party.

import type { ComponentChildren } from "preact";
import { useWork } from "../base/lifetime";
import { recall, remember } from "../base/storage";
import { server } from "../net/connection";
import { isPassing } from "../net/refusal";
import { useReply } from "../net/replies";
import { date, dateAndTime, facts, nameList } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { useEscort } from "../tournament/summons";
import { LinkButton } from "../ui/button";
import { Icon } from "../ui/icon";
import { Banner } from "../ui/panels";

const MOST_SHOWN = 3;
const LIVE = { every: 10_000 };

/** For a player who left the page in mid-race. */
export function UnfinishedRace() {
  const match = recall("race", "");
  const { value: state, error } = useReply("look", match ? { match } : null, LIVE);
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

/** All that are still to be decided, and the latest of the rest if there is room. */
export function OwnTournaments() {
  const own = useReply("tournaments", {}, LIVE).value?.tournaments ?? [];
  const shown = own.filter(({ phase }, index) => phase !== "finished" || index < MOST_SHOWN);
  useEscort("atOnce");
  if (!shown.length) return null;
  return (
    <nav class="ways parties" aria-label={t("home.tournaments")}>
      {shown.map(({ tournament, title, phase, starts_at: at, entrants: count }) => (
        <Card
          key={tournament}
          href={`t/${tournament}`}
          title={<bdi>{title}</bdi>}
          about={facts(
            t("home.tournament"),
            phase === "signup" && at ? dateAndTime(at) : t("home.tournament.entrants", { count }),
          )}
          chip={t(`home.stage.${phase}`)}
          isLive={phase === "running"}
        />
      ))}
    </nav>
  );
}

/** A race against bots alone is not worth going back to. */
export function OwnParties() {
  const parties = useReply("parties", {}, LIVE).value?.parties ?? [];
  const shown = parties.filter(({ members, title }) => members > 1 || title).slice(0, MOST_SHOWN);
  if (!shown.length) return null;
  return (
    <nav class="ways parties" aria-label={t("home.parties")}>
      {shown.map(({ party, title, names, connected, at }) => {
        const company = t("home.party.with", { names: nameList(names) });
        return (
          <Card
            key={party}
            href={`party/${party}`}
            title={title ? <bdi>{title}</bdi> : company}
            about={title && names.length ? company : date(at)}
            chip={connected > 0 && t("home.party.here", { count: connected })}
            isLive
          />
        );
      })}
    </nav>
  );
}
