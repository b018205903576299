// Split times: how a racer stands at 26, 52 and 78 cards home, and everyone's after the race.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { pause } from "../base/timers";
import { type Column, Note, placeAndPlayer, ScoreTable } from "../club/scores";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { useReply } from "../net/replies";
import { shownName } from "../text/bots";
import { clock, facts, number } from "../text/format";
import { isolate, t } from "../text/messages";
import { Panel } from "../ui/panels";
import { hasHandicaps } from "./goals";

const MARKS = [26, 52, 78];
const SHOWN_FOR = 7000;
const IN_TENTHS = { minimumFractionDigits: 1, maximumFractionDigits: 1 };

function gapText(milliseconds: number) {
  const gap = Math.abs(milliseconds);
  return gap < 60_000
    ? t("race.split.seconds", { gap: number(gap / 1000, IN_TENTHS) })
    : clock(gap);
}

function Gap({ gap, name }: { gap: number; name?: string }) {
  const side = gap > 0 ? "behind" : "ahead";
  return (
    <span class={side}>
      {name === undefined
        ? t(`race.split.${side}.best`, { gap: gapText(gap) })
        : t(`race.split.${side}`, { gap: gapText(gap), name: isolate(name) })}
    </span>
  );
}

/** The player's latest split, against the best-placed rival who has got as far, and their own best. */
function Split({ players, best }: Reply<"splits">) {
  const { times = [], marks = [] } = players.find(({ player }) => player === server.player) ?? {};
  const mark = times.length - 1;
  if (mark < 0) return null;
  const rivals = players.filter(({ player }) => player !== server.player);
  const rival = rivals.find((one) => one.times.length > mark);
  return (
    <p class="notice split">
      <b>{t("race.split", { home: marks[mark], time: clock(times[mark]) })}</b>
      {rival && <Gap gap={times[mark] - rival.times[mark]} name={shownName(rival)} />}
      {!rival && rivals.length > 0 && <span class="ahead">{t("race.split.first")}</span>}
      {mark < best.length && <Gap gap={times[mark] - best[mark]} />}
    </p>
  );
}

/** Shows for a moment at each mark. */
export function SplitNotice({ match }: { match: Match }) {
  const { you, state } = match;
  // A player with a goal of their own has the race's marks in proportion.
  const reached = MARKS.filter((x) => you && x * you.goal <= you.home * state.settings.goal).length;
  // A card that is taken back and played again passes no new mark.
  const passed = useRef(reached);
  const shown = useSignal<Reply<"splits"> | null>(null);
  useWork(async () => {
    if (reached <= passed.current) return;
    passed.current = reached;
    // A split that doesn't arrive is not worth an error in the middle of a race.
    const splits = await match.ask("splits").catch(() => null);
    shown.value = splits;
    await pause(SHOWN_FOR);
    if (shown.value === splits) shown.value = null;
  }, [reached]);
  return <div role="status">{shown.value && <Split {...shown.value} />}</div>;
}

/** Nothing unless somebody reached a mark before the goal. */
export function SplitsPanel({ match }: { match: Match }) {
  const { standings = [], settings } = match.state;
  const { value: splits } = useReply("splits", { match: match.code });
  const timesOf = new Map(splits?.players.map(({ player, times }) => [player, times]));
  const rows = standings
    .map((row) => ({ ...row, times: timesOf.get(row.player) ?? [] }))
    .filter(({ times }) => times.length);
  if (!splits || !rows.length || splits.marks[0] === settings.goal) return null;
  const columns = splits.marks.map((home, index): Column<(typeof rows)[0]> => {
    const fastest = Math.min(...rows.map(({ times }) => times[index] ?? Infinity));
    const timed = (time: number) => (
      <>
        {clock(time)}
        {time > fastest && <Note>{t("race.split.gap", { gap: gapText(time - fastest) })}</Note>}
      </>
    );
    return {
      title: t("race.home", { count: home }),
      cell: ({ times }) => (index < times.length ? timed(times[index]) : "–"),
    };
  });
  return (
    <Panel title={t("race.splits")}>
      <ScoreTable
        label={t("race.splits.table")}
        rows={rows}
        columns={[...placeAndPlayer(), ...columns]}
      />
      {hasHandicaps(match.state) && <p class="muted">{t("race.splits.own")}</p>}
      {splits.best.length > 0 && (
        <p class="muted">{t("race.splits.best", { times: facts(...splits.best.map(clock)) })}</p>
      )}
    </Panel>
  );
}
