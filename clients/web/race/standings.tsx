// The final table of a race.

import {
  type Column,
  Note,
  placeAndPlayer,
  RatingCell,
  resultColumn,
  ScoreTable,
} from "../club/scores";
import type { Match } from "../net/match";
import { useReply } from "../net/replies";
import { number } from "../text/format";
import { t } from "../text/messages";
import { sentence } from "../text/sentences";
import { hasHandicaps } from "./goals";

function againstPar(moves: number, par: number) {
  const count = Math.abs(moves - par);
  return count
    ? t(moves > par ? "race.par.over" : "race.par.under", { count })
    : t("race.par.level");
}

export function Standings({ match }: { match: Match }) {
  const { standings = [], par, settings } = match.state;
  const { value: result } = useReply("result", { match: match.code });
  const verdicts = new Map(result?.players.map((verdict) => [verdict.player, verdict]));
  const isRated = !!result?.players.some(({ rating }) => rating !== null);
  const anyTooFast = !!result?.players.some((verdict) => verdict.too_fast);
  const columns: Column<Protocol.Player>[] = [
    ...placeAndPlayer(),
    resultColumn(),
    {
      title: t("race.column.moves"),
      cell: ({ moves, time, goal }) => (
        <>
          {settings.rank_by === "moves" ? <b>{number(moves)}</b> : number(moves)}
          {!!par && time !== null && goal === settings.goal && (
            <Note>{againstPar(moves, par)}</Note>
          )}
        </>
      ),
      look: isRated ? "crowded" : "",
    },
  ];
  if (hasHandicaps(match.state))
    columns.splice(2, 0, { title: t("race.setting.goal"), cell: ({ goal }) => number(goal) });
  if (isRated)
    columns.push({
      title: t("race.column.rating"),
      cell: ({ player }) => <RatingCell verdict={verdicts.get(player)} />,
    });
  return (
    <>
      <ScoreTable label={t("race.standings")} rows={standings} columns={columns} />
      {result?.note && <p class="muted">{sentence(result.note)}</p>}
      {anyTooFast && !result?.note && <p class="muted">{t("race.tooFast")}</p>}
      {!!par && <p class="muted">{t("race.par", { count: par })}</p>}
    </>
  );
}
