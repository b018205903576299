// What is on the screen: the page for the address, and what may lie over it.

import type { ComponentType } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { useWork } from "../base/lifetime";
import { ChallengePage } from "../club/challenge";
import { DailyPage } from "../club/daily";
import { LeaderboardPage } from "../club/leaderboard";
import { ProfilePage } from "../club/profile";
import { SeriesPage } from "../club/series";
import { Unlinked } from "../club/unlinked";
import { HomePage } from "../home/page";
import { MatchPage } from "../match/page";
import { QuickPage } from "../match/quick";
import { PartyPage } from "../party/entering";
import { RecordPage } from "../replay/page";
import { SoloPage } from "../solo/page";
import { t } from "../text/messages";
import { TournamentPage } from "../tournament/page";
import { Summons } from "../tournament/summons";
import { Button } from "../ui/button";
import { Dialogs } from "../ui/dialog";
import { MessagePage } from "../ui/page";
import { layer, type Visit, visit } from "../ui/router";
import { Toasts } from "../ui/toast";
import { Forgetful, Refused } from "./identity";
import { RecognitionBanners } from "./recognition";

/** By the first part of the path. The server's routes and the service worker list them too. */
const PAGES: Record<string, ComponentType<Visit>> = {
  "": HomePage,
  play: SoloPage,
  m: MatchPage,
  party: PartyPage,
  quick: QuickPage,
  t: TournamentPage,
  replay: RecordPage,
  c: ChallengePage,
  s: SeriesPage,
  p: ProfilePage,
  profile: ProfilePage,
  daily: DailyPage,
  leaderboard: LeaderboardPage,
};

function Visited(visit: Visit) {
  // A bug in one page leaves the way to the others. It is still reported as an uncaught error.
  const [bug] = useErrorBoundary(reportError);
  useWork(() => scrollTo(0, 0), []);
  if (bug)
    return (
      <MessagePage title={t("ui.failed")} text={t("shell.bug")}>
        <Button onPress={() => location.reload()}>{t("ui.tryAgain")}</Button>
      </MessagePage>
    );
  if (!Object.hasOwn(PAGES, visit.page))
    return <MessagePage title={t("ui.failed")} text={t("shell.noSuchPage")} />;
  const Page = PAGES[visit.page];
  return <Page {...visit} />;
}

export const App = () => (
  <>
    <Toasts />
    <div hidden={!!layer.value}>
      <Visited key={visit.value.id} {...visit.value} />
    </div>
    {layer.value}
    <Summons>
      <RecognitionBanners />
      <Refused />
      <Forgetful />
    </Summons>
    <Unlinked />
    <Dialogs />
  </>
);
