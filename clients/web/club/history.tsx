// A player's matches, newest first.

import { useReply } from "../net/replies";
import { CARDS_IN_GAME } from "../rules/cards";
import { date, facts, list, ordinal } from "../text/format";
import { isolate, t } from "../text/messages";
import { Panel } from "../ui/panels";
import { Paged, usePaging } from "./paging";
import { type Column, movesColumn, Note, RatingCell, resultColumn, ScoreTable } from "./scores";

type PastMatch = Protocol.PastMatch;

const MATCHES_A_PAGE = 10;

function title({ kind, practice, goal }: PastMatch) {
  const name = practice ? t("club.history.dailyPractice") : t(`club.history.kind.${kind}`);
  if (goal === CARDS_IN_GAME) return name;
  return kind === "race" ? t("club.sprint", { goal }) : t("club.history.toGoal", { name, goal });
}

function rivals({ against, total }: PastMatch) {
  const count = total - 1 - against.length;
  if (!against.length) return count > 0 && t("club.history.rivals", { count });
  return list([...against.map(isolate), ...(count > 0 ? [t("club.history.more", { count })] : [])]);
}

const columns = (): Column<PastMatch>[] => [
  {
    title: t("club.history.place"),
    cell: ({ place, total }) =>
      total > 1 ? (
        <>
          {ordinal(place)}
          <Note>{t("club.history.of", { total })}</Note>
        </>
      ) : (
        "–"
      ),
  },
  {
    title: t("club.history.match"),
    cell: (past) => (
      <>
        {past.match ? <a href={`m/${past.match}`}>{title(past)}</a> : title(past)}
        <Note>{facts(date(past.at), rivals(past))}</Note>
      </>
    ),
  },
  resultColumn(),
  movesColumn("optional"),
  { title: t("club.column.rating"), cell: (past) => <RatingCell verdict={past} /> },
];

export function History({ player }: { player: string }) {
  const paging = usePaging(MATCHES_A_PAGE);
  const { value: history, asked } = useReply("history", { player, ...paging.fields });
  return (
    <Panel title={t("club.history")} look="history">
      {history?.total === 0 && <p class="empty">{t("club.history.empty")}</p>}
      {!!history?.total && (
        <Paged paging={paging} asked={asked} total={history.total}>
          <ScoreTable
            label={t("club.history")}
            rows={history.matches}
            rowKey={({ match, at }) => match ?? at}
            columns={columns()}
          />
        </Paged>
      )}
    </Panel>
  );
}
