// A spectator's screen.

import { useRef } from "preact/hooks";
import { useOwned, usePolled, useWork } from "../base/lifetime";
import { server } from "../net/connection";
import { LEADERS, LiveBoards, WHOLE_FIELD } from "../net/live-boards";
import type { Match } from "../net/match";
import { EndOffer } from "../race/ending";
import { HostButton } from "../race/host-tools";
import { Reactions } from "../race/reactions";
import { RoomButton } from "../race/room";
import { TeamTable, teamsOf } from "../race/teams";
import { clock, duration } from "../text/format";
import { isolate, t } from "../text/messages";
import { Button, LinkButton } from "../ui/button";
import { Icon } from "../ui/icon";
import { Outage } from "../ui/page";
import { toast, toastError } from "../ui/toast";
import { Chart } from "./chart";
import { BoardChoice } from "./choice";
import { ViewerFrame } from "./frame";
import { type Exhibit, Gallery } from "./gallery";
import { Ranking } from "./ranking";

const SHORTEST_CHART = 30_000;
const MOST_ANIMATED = 4;

interface Watched {
  live: LiveBoards;
  choice: BoardChoice;
}

/** Milliseconds since the start, as late as the boards are. It stops at the finish. */
function useElapsed(live: LiveBoards, every: number) {
  const last = useRef(0);
  function read() {
    if (live.match.state.phase !== "finished") last.current = live.elapsed();
    return last.current;
  }
  return usePolled(every, read, [live]);
}

function RaceClock({ live }: { live: LiveBoards }) {
  const elapsed = useElapsed(live, 250);
  return (
    <b role="timer">
      {elapsed < 0 ? t("viewer.startsIn", { time: clock(999 - elapsed) }) : clock(elapsed)}
    </b>
  );
}

/** It says "Live" only while moves can arrive. */
function Liveness({ state }: { state: MatchState }) {
  const delay = state.settings.spectator_delay;
  if (state.phase === "finished") return <span class="chip">{t("viewer.over")}</span>;
  if (!server.online) return <span class="chip">{t("viewer.offline")}</span>;
  const text = delay ? t("viewer.behind", { delay: duration(delay * 1000) }) : t("viewer.live");
  return <span class="chip live">{text}</span>;
}

function LiveChart({ live, choice }: Watched) {
  const now = Math.max(0, useElapsed(live, 500));
  const { players, settings } = live.match.state;
  const first = live.rows.get(choice.player ?? players[0]?.player);
  const rows = new Set([
    ...live.rowsFrom(choice.offset, choice.pageSize),
    ...(first ? [first] : []),
  ]);
  const lines = [...rows].map(({ player, goal, time }) => {
    return { player, goal, pace: live.paceOf(player), until: Math.min(now, time ?? now) };
  });
  return <Chart goal={settings.goal} lines={lines} duration={Math.max(now, SHORTEST_CHART)} />;
}

/** The boards to show. Until a newly chosen one has arrived, the last ones stay. */
function useExhibits({ live, choice }: Watched): Exhibit[] {
  const { players, total } = live.match.state;
  const enlarged = choice.following ? players[0]?.player : choice.player;
  const { offset, pageSize } = choice;
  useWork(
    (closed) => void live.follow(offset, pageSize, enlarged, closed).catch(toastError),
    [offset, enlarged, total],
  );
  const chosen = enlarged ? [live.rows.get(enlarged)] : live.rowsFrom(offset, pageSize);
  const arrived = chosen.flatMap((row) => row?.player ?? []);
  const shown = useRef(arrived);
  if (arrived.length) shown.current = arrived;
  return shown.current.flatMap((player) => live.exhibitOf(player) ?? []);
}

function Ways({ match }: { match: Match }) {
  const { may, tournament, settings, phase } = match.state;
  async function skip() {
    await match.watch({ ...match.watching, skip_delay: true });
    if (match.state.phase !== "finished") toast(t("viewer.stillRacing"));
  }
  const isBehind = !match.seated && settings.spectator_delay > 0 && phase !== "finished";
  return (
    <div class="row">
      {!match.seated && may.includes("join") && (
        <Button look="primary" onPress={() => match.join()}>
          {t("viewer.joinLate")}
        </Button>
      )}
      <RoomButton match={match} />
      <HostButton match={match} />
      <EndOffer match={match} />
      {tournament && <LinkButton href={`t/${tournament}`}>{t("viewer.bracket")}</LinkButton>}
      {isBehind && <Button onPress={skip}>{t("viewer.skip")}</Button>}
    </div>
  );
}

export function Watching({ match }: { match: Match }) {
  const live = useOwned((closed) => new LiveBoards(match, closed), [match]);
  const choice = useOwned(() => new BoardChoice(), [match]);
  const exhibits = useExhibits({ live, choice });
  const { state } = match;
  const { total, settings } = state;
  const onScreen = exhibits.map(({ row }) => row.player);
  // A reply has more rows than the pushes after it keep current, so only those are listed.
  const isCurrent = ({ place, player }: Protocol.Player) =>
    total <= WHOLE_FIELD ||
    place <= LEADERS ||
    player === server.player ||
    onScreen.includes(player);
  const known = new Map([...live.rows.values(), ...state.players].map((row) => [row.player, row]));
  const listed = [...known.values()].filter(isCurrent).sort((a, b) => a.place - b.place);
  const teams = teamsOf(state);
  return (
    <ViewerFrame
      title={t("viewer.title", { code: isolate(match.code) })}
      choice={choice}
      total={total}
      status={
        <>
          <Liveness state={state} />
          <RaceClock live={live} />
          <span class="audience" title={t("viewer.audience", { count: state.spectators })}>
            <Icon name="eye" />
            <span>{t("viewer.audience", { count: state.spectators })}</span>
          </span>
        </>
      }
      boards={
        <Gallery
          exhibits={exhibits}
          goal={settings.goal}
          delay={settings.spectator_delay}
          animate={exhibits.length <= MOST_ANIMATED}
          onPress={(player) => choice.enlarge(choice.showsPage ? player : null)}
        />
      }
    >
      <Reactions match={match} except={listed} most={2} />
      <Ways match={match} />
      {teams.length > 0 && <TeamTable teams={teams} own={match.you?.team} />}
      <h2>{t("viewer.chart")}</h2>
      <LiveChart live={live} choice={choice} />
      <Ranking
        rows={listed}
        total={total}
        rules={settings}
        delay={settings.spectator_delay}
        onScreen={onScreen}
        onChoose={(player) => choice.enlarge(player)}
      />
      <Outage />
    </ViewerFrame>
  );
}
