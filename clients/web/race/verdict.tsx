// The top of the results: who won the race or the series that it ended, and the podium.

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { skeleton } from "../base/look-alikes";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { seriesIsOver } from "../net/party";
import { useReply } from "../net/replies";
import { headlineOf } from "../text/bots";
import { clock, number, ordinal } from "../text/format";
import { type Phrase, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { hue } from "../ui/colours";
import { hasOwnId, idMark, Name } from "../ui/names";
import { teamsOf } from "./teams";

type Row = Who & { place: number; result?: Protocol.Sentence | null };

export type Series = Pick<Reply<"series">, "matches" | "table" | "teams" | "outcome"> & {
  series: string;
};

/** The series that this match ended, if it did. It stays when the party begins another. */
export function useEndedSeries({ state, party, code }: Match): Series | null {
  const series = state.origin.kind === "series" && state.origin.ref;
  const isPast = !!series && !!party && party.series !== series;
  const { value: past } = useReply("series", isPast ? { series } : null);
  const ended = useRef<Series | null>(null);
  if (past) ended.current = past.finished ? past : null;
  else if (series && party && !isPast)
    ended.current = seriesIsOver(party) ? { ...party, series } : ended.current;
  return ended.current?.matches.at(-1) === code ? ended.current : null;
}

const OWN_WINS = {
  result_won: "won",
  result_shared: "shared",
  result_team_won: "teamWon",
  result_team_shared: "teamShared",
} as const;

const ownRow = <R extends Who>(rows: R[]) => rows.find(({ player }) => player === server.player);

/** The server's headline, which speaks to a winner directly and marks a winner's look-alike name. */
function headline({ headline, winners }: Protocol.Outcome, rows: Row[], of: "you" | "you.series") {
  const win = OWN_WINS[ownRow(rows)?.result?.key as keyof typeof OWN_WINS];
  if (win) return t(`race.${of}.${win}`);
  const winner = rows.find(({ player }) => player === winners[0]);
  if (!winner || winners.length > 1 || !hasOwnId(winner)) return headlineOf({ headline, winners });
  const isAlike = (row: Row) =>
    row !== winner && row.kind === winner.kind && skeleton(row.name) === skeleton(winner.name);
  const name = `${winner.name} ${idMark(winner.player)}`;
  const values = rows.some(isAlike) ? { ...headline.values, name } : headline.values;
  return sentence({ ...headline, values });
}

function OwnPlace({ rows, isRound }: { rows: Protocol.Player[]; isRound: boolean }) {
  const you = ownRow(rows);
  if (!you) return null;
  const how = rows.some((row) => row !== you && row.place === you.place) ? "shared" : "came";
  const values = { place: ordinal(you.place), total: rows.length, home: you.home };
  return (
    <>
      <p>{t(isRound ? `race.own.${how}.round` : `race.own.${how}`, values)}</p>
      {you.uncounted && <p>{t("race.own.uncounted")}</p>}
    </>
  );
}

interface PodiumProps<R> {
  caption?: Phrase | false;
  rows: R[];
  figure: (row: R) => Phrase;
}

/** Screen readers have the tables, which say the same. */
const Podium = <R extends Row>({ caption, rows, figure }: PodiumProps<R>) => (
  <div class="podium" aria-hidden="true">
    {caption && <p>{caption}</p>}
    <ol>
      {rows.slice(0, 3).map((row) => (
        <li key={row.player} class={`${hue(row.player)} place-${row.place}`}>
          <Name who={row} />
          <div>
            <b>{number(row.place)}</b>
            {figure(row)}
          </div>
        </li>
      ))}
    </ol>
  </div>
);

/** What a place goes by. */
function figureOf({ time, penalty, home, moves }: Protocol.Player, { settings }: MatchState) {
  if (time === null) return t("race.home", { count: home });
  return settings.rank_by === "moves" ? t("race.moves", { count: moves }) : clock(time + penalty);
}

const points = ({ points }: Protocol.SeriesRow) => t("race.points", { count: points });

interface VerdictProps {
  match: Match;
  outcome: Protocol.Outcome;
  series: Series | null;
  /** The buttons. */
  children: ComponentChildren;
}

export function Verdict({ match, outcome, series, children }: VerdictProps) {
  const { state, party, seat } = match;
  const rows = state.standings ?? [];
  const isRound = state.origin.kind === "series";
  const { winners, winning_teams: winningTeams } = series?.outcome ?? outcome;
  const hasPodium = winners.length > 0 && !winningTeams.length && teamsOf(state).length < 2;
  return (
    <section class={`hero felt ${hasPodium ? "" : "whole"}`}>
      <div class="stack">
        {party?.title && (
          <b>
            <bdi>{party.title}</bdi>
          </b>
        )}
        <h1>
          {series
            ? headline(series.outcome, series.table, "you.series")
            : headline(outcome, rows, "you")}
        </h1>
        <OwnPlace rows={rows} isRound={isRound} />
        {/* Moves that waited offline may be refused only after this page is up. */}
        <p class={seat?.loss ? "" : "unseen"} role="status">
          {seat?.loss}
        </p>
        {children}
      </div>
      {hasPodium && series && (
        <Podium caption={t("race.series")} rows={series.table} figure={points} />
      )}
      {hasPodium && !series && (
        <Podium
          caption={isRound && t("race.thisRound")}
          rows={rows}
          figure={(row) => figureOf(row, state)}
        />
      )}
    </section>
  );
}
