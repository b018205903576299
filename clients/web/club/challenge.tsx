// /c/CODE: the same deal as a finished match, against its players' recorded games.

import { useReply } from "../net/replies";
import { raceAtOnce } from "../play/new-race";
import { t } from "../text/messages";
import { Button, Form, LinkButton } from "../ui/button";
import { NameField, saveName } from "../ui/own-name";
import { MessagePage, Page, Unready } from "../ui/page";
import { Panel } from "../ui/panels";
import type { Visit } from "../ui/router";
import { ShareLink } from "../ui/share";
import { AttemptTable, BackToAttempt, ownPlace } from "./attempts";
import { Paged, usePaging, withOwnRow } from "./paging";

const ROWS_A_PAGE = 10;

function whatCounts({ attempt, you, rows, total }: Reply<"challenge">) {
  if (attempt) return t("club.attempt.unfinished");
  if (!you) return t("club.challenge.first");
  return you.original
    ? t("club.challenge.own")
    : t("club.challenge.placed", ownPlace(you, rows, total));
}

function Challenge({ match }: { match: string }) {
  const paging = usePaging(ROWS_A_PAGE);
  const { value: ranking, asked, error } = useReply("challenge", { match, ...paging.fields });
  if (!ranking) return <Unready error={error} />;
  if (!ranking.has_ghosts)
    return <MessagePage title={t("club.challenge.empty")} text={t("club.challenge.empty.text")} />;
  const rows = withOwnRow(ranking);
  async function race() {
    await saveName();
    await raceAtOnce({ ghosts: match });
  }
  return (
    <Page title={t("club.challenge")} look="narrow">
      <section class="panel">
        <h1>{t("club.challenge.headline")}</h1>
        <p class="muted">{t(`club.challenge.task.${ranking.rank_by}`, { goal: ranking.goal })}</p>
        <Paged paging={paging} asked={asked} total={ranking.total}>
          <AttemptTable label={t("club.challenge.ranking")} rows={rows} order={ranking.order} />
        </Paged>
        <p>{whatCounts(ranking)}</p>
        {ranking.attempt ? (
          <BackToAttempt match={ranking.attempt} />
        ) : (
          <Form onSubmit={race}>
            <NameField />
            <Button look="primary large">{t("club.challenge.race")}</Button>
          </Form>
        )}
      </section>
      <Panel title={t("club.challenge.share")}>
        <ShareLink label={t("club.challenge.link")} path={`c/${match}`} />
      </Panel>
    </Page>
  );
}

export function ChallengePage({ param }: Visit) {
  const { value: state, error } = useReply("look", { match: param });
  if (!state) return <Unready error={error} />;
  if (state.phase === "finished") return <Challenge match={state.match} />;
  return (
    <MessagePage title={t("club.challenge.early")} text={t("club.challenge.early.text")}>
      <LinkButton href={`m/${state.match}`} look="primary">
        {t("club.challenge.toRace")}
      </LinkButton>
    </MessagePage>
  );
}
