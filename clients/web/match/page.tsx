// /m/CODE: joins, watches or replays, and changes the screen as the match goes on.

import { useSignal } from "@preact/signals";
import type { ComponentType } from "preact";
import { useRef } from "preact/hooks";
import { useOpened, useWork } from "../base/lifetime";
import { recall, remember } from "../base/storage";
import { pause } from "../base/timers";
import { server } from "../net/connection";
import { Match } from "../net/match";
import { Refusal } from "../net/refusal";
import { useReply } from "../net/replies";
import { invitePath, pagePath } from "../race/invite";
import { Lobby } from "../race/lobby";
import { WayToPresent } from "../race/next-race";
import { Racing } from "../race/racing";
import { Results } from "../race/results";
import { Searching } from "../race/searching";
import { MatchReplay } from "../replay/page";
import { t } from "../text/messages";
import { explain, sentence } from "../text/sentences";
import { HeatLobby, HeatResults, useHeat, WayToBracket } from "../tournament/heat";
import { Button, LinkButton } from "../ui/button";
import { useDistinctHues } from "../ui/colours";
import { MessagePage, Page, Unready } from "../ui/page";
import { go, setAddress, type Visit } from "../ui/router";
import { toast } from "../ui/toast";
import { Watching } from "../viewer/watching";
import { Door } from "./door";
import { enter, isClosedDaily } from "./entering";

// Time for the last cards to fly home before the results take their place.
const LAST_CARDS_FLY = 900;

function ToDailyBoard({ state, attempt }: { state: MatchState; attempt?: Protocol.Player }) {
  useWork(async (closed) => {
    // The reply means that the board has counted this attempt.
    await server.ask("result", { match: state.match }).catch(() => {});
    if (!closed.aborted) go(`daily?day=${state.origin.ref}`, { replace: true, state: { attempt } });
  }, []);
  return <Page />;
}

/** An attempt's ghosts are only some of those who have played. The party has the whole ranking. */
function ToPostedDeal({ state, attempt }: { state: MatchState; attempt?: Protocol.Player }) {
  useWork(() => {
    // The deadline or the host took the board away.
    const why = attempt?.status === "timed_out" && state.outcome?.reasons[0];
    if (why) toast(sentence(why));
    if (recall("race", "") === state.match) remember("race", "");
    go(pagePath(state.posted_in as string), { replace: true });
  }, []);
  return <Page />;
}

/** A tab that has lost its seat gets none of the match's pushes, so it looks for the finish. */
function Replaced({ match }: { match: Match }) {
  const { value: now } = useReply("look", { match: match.code });
  const isOver = now?.phase === "finished";
  useWork(() => isOver && match.watchResults(), [isOver]);
  if (now && isClosedDaily(now)) return <ToDailyBoard state={now} />;
  return (
    <MessagePage title={t("match.replaced")} text={t("match.replaced.text")}>
      <Button look="primary" onPress={() => match.join()}>
        {t("match.replaced.take")}
      </Button>
    </MessagePage>
  );
}

/** It offers a way back in only once there is one. */
function Lost({ match: { lost, code, state, seated } }: { match: Match }) {
  const isGone = lost instanceof Refusal && lost.frame.code !== "forbidden";
  // The tournament's page says why an entrant is out, and how it goes on.
  const isOutOfHeat = !!state.tournament && seated && !isGone;
  useWork(() => isOutOfHeat && go(`t/${state.tournament}`, { replace: true }), []);
  const { value: now } = useReply("look", isGone ? null : { match: code });
  const path = now?.party || now?.may.includes("join") ? invitePath({ ...state, ...now }) : null;
  return (
    <MessagePage title={t("match.lost")} text={t("ui.sentence", { text: explain(lost) })}>
      {path && (
        <Button look="primary" onPress={() => go(path, { replace: true })}>
          {t("match.lost.back")}
        </Button>
      )}
    </MessagePage>
  );
}

const SCREENS = {
  door: Door,
  lobby: Lobby,
  searching: Searching,
  heat: HeatLobby,
  racing: Racing,
  watching: Watching,
  results: Results,
  heatResults: HeatResults,
  daily: ({ match }) => <ToDailyBoard state={match.state} attempt={match.you} />,
  posted: ({ match }) => <ToPostedDeal state={match.state} attempt={match.you} />,
  replaced: Replaced,
  lost: Lost,
} satisfies Record<string, ComponentType<{ match: Match }>>;

type ScreenName = keyof typeof SCREENS;

function screenOf({ lost, replaced, seated, watching, state }: Match): ScreenName {
  const { phase, origin, tournament } = state;
  if (lost) return "lost";
  if (!seated && !watching) return "door";
  if (phase === "finished" && tournament) return "heatResults";
  if (phase === "finished" && state.posted_in) return "posted";
  if (phase === "finished") return isClosedDaily(state) ? "daily" : "results";
  if (replaced) return "replaced";
  if (phase === "lobby" && tournament) return "heat";
  if (phase === "lobby") return origin.kind === "quick" && seated ? "searching" : "lobby";
  return watching ? "watching" : "racing";
}

/** The screen to draw: at the finish, the boards stay for a moment. */
function useLingering(screen: ScreenName, isOver: boolean) {
  const last = useRef(screen);
  const hasLingered = useSignal(false);
  useWork(async () => {
    if (!isOver) return;
    await pause(LAST_CARDS_FLY);
    hasLingered.value = true;
  }, [isOver]);
  const showsBoards = last.current === "racing" || last.current === "watching";
  if (!(isOver && showsBoards) || hasLingered.value) last.current = screen;
  return last.current;
}

/** The address says what a reload should come back to. In a lobby it is also the invite. */
function useAddress({ state, seated, code }: Match, screen: ScreenName) {
  const isOver = screen === "results" || screen === "heatResults";
  const isWatching = !seated && !isOver && screen !== "door";
  const query = isOver ? "?results" : isWatching ? "?watch" : "";
  const path = screen === "lobby" || screen === "door" ? invitePath(state) : `m/${code}${query}`;
  useWork(() => {
    if (screen === "lost" || screen === "daily" || screen === "posted") return;
    if (isOver && recall("race", "") === code) remember("race", "");
    setAddress(path, { ...history.state, ready: false, even: false, watching: isWatching });
  }, [path, isWatching]);
}

function AtHeat({ match }: { match: Match }) {
  useHeat(match);
  return null;
}

function Entered({ match }: { match: Match }) {
  const screen = screenOf(match);
  const Screen = SCREENS[useLingering(screen, match.state.phase === "finished")];
  useAddress(match, screen);
  useDistinctHues(match.state);
  return (
    <>
      <Screen match={match} />
      {match.state.tournament && <AtHeat match={match} />}
    </>
  );
}

export function MatchPage(visit: Visit) {
  const { value, error } = useOpened((closed) => enter(visit, closed), []);
  if (!value) return <Unready error={error} />;
  if (value instanceof Match) return <Entered match={value} />;
  if (isClosedDaily(value)) return <ToDailyBoard state={value} />;
  if (value.posted_in && !value.may.includes("record")) return <ToPostedDeal state={value} />;
  return (
    <MatchReplay state={value} visit={visit}>
      {value.posted_in && (
        <LinkButton href={pagePath(value.posted_in)} look="chip">
          {t("race.posted.back")}
        </LinkButton>
      )}
      {value.tournament ? (
        <WayToBracket tournament={value.tournament} />
      ) : (
        <WayToPresent state={value} />
      )}
    </MatchReplay>
  );
}
