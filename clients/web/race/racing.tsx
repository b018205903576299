// A racer's screen, from the countdown until the race is over.

import { usePolled, useWork } from "../base/lifetime";
import { remember } from "../base/storage";
import { PenaltyNote } from "../club/scores";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { Figure, PlayingScreen } from "../play/screen";
import { useTable } from "../play/stage";
import { clock, facts, number, ordinal } from "../text/format";
import { isolate, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button, LinkButton } from "../ui/button";
import { celebrate } from "../ui/confetti";
import { toastError } from "../ui/toast";
import { useWakeLock } from "../ui/wake-lock";
import { EndOffer } from "./ending";
import { hasHandicaps } from "./goals";
import { FinishNotice, GoBack, HelpNotice, HelpTools, useHelp } from "./help";
import { HostButton } from "./host-tools";
import { aboutMoves, MovesFigure, MovesNotice } from "./moves";
import { ConnectionNotice } from "./outage";
import { useSecondsUntil } from "./readiness";
import { isLevel, Rivals } from "./rivals";
import { RoomButton } from "./room";
import { SplitNotice } from "./splits";
import "./racing.css";

const URGENT_WITHIN = 120_000;

function Time({ match: { state, you } }: { match: Match }) {
  const now = usePolled(100, () => server.now(), []);
  const left = (state.ends_at ?? Infinity) - now;
  if (left < URGENT_WITHIN && (you?.status ?? "racing") === "racing")
    return <Figure value={clock(left + 999)} caption={t("race.figure.left")} look="urgent" />;
  const elapsed = you?.time ?? now - (state.starts_at ?? now);
  return <Figure value={clock(elapsed)} caption={t("play.figure.time")} />;
}

function Place({ match }: { match: Match }) {
  const { you, state } = match;
  if (!you || state.total < 2) return null;
  const caption = t("race.figure.of", { total: state.total });
  return <Figure value={isLevel(match) ? null : ordinal(you.place)} caption={caption} />;
}

function Countdown({ match }: { match: Match }) {
  const { state, you } = match;
  const { rank_by: rule } = state.settings;
  const aim = rule === "time" && hasHandicaps(state) ? "own" : rule;
  return (
    <>
      <p class="countdown" role="timer">
        {number(useSecondsUntil(state.starts_at ?? 0))}
      </p>
      <div class="reminder">
        <b>{t(`race.countdown.${aim}`, { goal: (you ?? state.settings).goal })}</b>
        <p>{t("race.countdown.rules")}</p>
        {state.allowance && <small>{aboutMoves(match)}</small>}
      </div>
    </>
  );
}

function Heading({ state, you }: { state: MatchState; you: Protocol.Player }) {
  const { status, ended, place, result } = you;
  const { won_at: wonAt, settings } = state;
  // From this time on, nobody can pass the first.
  const isDecided = usePolled(250, () => server.now() >= (wonAt ?? Infinity), [wonAt]);
  if (status === "resigned") return <h2>{t("race.done.resigned")}</h2>;
  if (status !== "finished")
    return <h2>{ended === "stopped" && result ? sentence(result) : t("race.done.timedOut")}</h2>;
  const hasWon = result ? result.key === "result_won" : place === 1 && isDecided && !settings.teams;
  const standing = isDecided || result ? "race.done.finished" : "race.done.soFar";
  return <h2>{hasWon ? t("race.you.won") : t(standing, { place: ordinal(place) })}</h2>;
}

/** For a player who is done while others race on. */
function Done({ match, you }: { match: Match; you: Protocol.Player }) {
  const { state } = match;
  const { time, penalty, home, moves } = you;
  const figure = time === null ? t("race.done.home", { count: home }) : clock(time + penalty);
  return (
    <section class="panel outcome">
      <div class="stack" role="status">
        <Heading state={state} you={you} />
        <p>{facts(figure, t("race.moves", { count: moves }))}</p>
        {time !== null && <PenaltyNote time={time} penalty={penalty} />}
      </div>
      {state.phase === "racing" && (
        <div class="row">
          {match.may("watch") && (
            <Button look="primary" icon="eye" onPress={() => match.watch()}>
              {t("race.done.watch")}
            </Button>
          )}
          <EndOffer match={match} />
          {state.tournament ? (
            <LinkButton href={`t/${state.tournament}`}>{t("race.bracket")}</LinkButton>
          ) : (
            <LinkButton href="./">{t("ui.home")}</LinkButton>
          )}
        </div>
      )}
    </section>
  );
}

export function Racing({ match }: { match: Match }) {
  const { seat, you } = match;
  const table = useTable(seat);
  const help = useHelp(match, table);
  const status = you?.status ?? "racing";
  useWakeLock();
  useWork(() => remember("race", match.code), []);
  useWork(() => status === "finished" && celebrate(), [status]);
  useWork((closed) => seat?.setbacks.listen(closed, toastError), [seat]);
  const waiting = !seat && <Countdown match={match} />;
  return (
    <PlayingScreen
      title={t("race.named", { code: isolate(match.code) })}
      table={table}
      look="race"
      time={<Time match={match} />}
      moves={<MovesFigure match={match} />}
      place={<Place match={match} />}
      rivals={<Rivals match={match} />}
      tools={
        <>
          <HelpTools match={match} help={help} />
          <RoomButton match={match} />
          <HostButton match={match} />
        </>
      }
      news={
        <>
          <SplitNotice match={match} />
          <FinishNotice match={match} />
          <HelpNotice match={match} help={help} />
          <MovesNotice match={match} />
        </>
      }
      notices={<ConnectionNotice match={match} />}
      rescue={match.may("rewind") && <GoBack help={help} />}
      onHint={match.may("hint") ? help.hint : undefined}
      cover={you && status !== "racing" ? <Done match={match} you={you} /> : waiting}
      onResign={() => match.ask("resign")}
    />
  );
}
