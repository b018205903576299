// /leaderboard: the players whose ratings have settled.

import { useReply } from "../net/replies";
import { number } from "../text/format";
import { t } from "../text/messages";
import { LinkButton } from "../ui/button";
import { Page, Unready } from "../ui/page";
import { Paged, usePaging, withOwnRow } from "./paging";
import { type Column, placeAndPlayer, ratingText, ScoreTable } from "./scores";

const ROWS_A_PAGE = 20;

const columns = (): Column<Protocol.LeaderboardRow>[] => [
  ...placeAndPlayer(),
  { title: t("club.column.ratedRaces"), cell: ({ races }) => number(races) },
  { title: t("club.column.rating"), cell: ({ rating }) => <b>{ratingText(rating)}</b> },
];

/** Tells a player who has a rating why they are not listed. */
function Unsettled() {
  const { value: own } = useReply("profile", {});
  if (!own?.provisional || own.rating === null) return null;
  return <p>{t("club.leaderboard.unsettled", { rating: ratingText(own.rating) })}</p>;
}

export function LeaderboardPage() {
  const paging = usePaging(ROWS_A_PAGE);
  const { value: board, asked, error } = useReply("leaderboard", paging.fields);
  if (!board) return <Unready error={error} />;
  return (
    <Page title={t("ui.section.leaderboard")} look="medium">
      <section class="panel">
        <div class="row spread">
          <h1>{t("ui.section.leaderboard")}</h1>
          <LinkButton href="quick" look="primary">
            {t("club.quickRace")}
          </LinkButton>
        </div>
        <p class="muted">{t("club.leaderboard.about")}</p>
        <Paged paging={paging} asked={asked} total={board.total}>
          {board.total ? (
            <ScoreTable label={t("club.ratings")} rows={withOwnRow(board)} columns={columns()} />
          ) : (
            <p class="empty">{t("club.leaderboard.empty")}</p>
          )}
        </Paged>
        {!board.you && <Unsettled />}
      </section>
    </Page>
  );
}
