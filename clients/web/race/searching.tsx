// The screen that waits for a rival in a quick race, and offers a bot.

import { useSignal } from "@preact/signals";
import { useWork } from "../base/lifetime";
import { pause } from "../base/timers";
import { LessonOffer } from "../lesson/offer";
import type { Match } from "../net/match";
import { raceAtOnce } from "../play/new-race";
import { t } from "../text/messages";
import { Button, LinkButton } from "../ui/button";
import { CardRow } from "../ui/card-row";
import { Page } from "../ui/page";
import { Banner } from "../ui/panels";
import { NewToSkippy } from "./lobby";

// For someone who came by the list of public races.
const USUAL_OFFER = { after: 15, level: 2 };

function BotOffer({ match }: { match: Match }) {
  const { after, level }: typeof USUAL_OFFER = history.state?.botOffer ?? USUAL_OFFER;
  const isDue = useSignal(false);
  useWork(async () => {
    await pause(after * 1000);
    isDue.value = true;
  }, []);
  async function race() {
    // First, so that nobody is paired with a player who is on the way out.
    await match.ask("leave");
    await raceAtOnce({ bots: [level] }).catch(async (error) => {
      await match.join();
      throw error;
    });
  }
  if (!isDue.value) return null;
  return (
    <Banner text={t("race.search.slow")}>
      <Button look="primary" onPress={race}>
        {t("race.search.bot")}
      </Button>
    </Banner>
  );
}

export const Searching = ({ match }: { match: Match }) => (
  <Page title={t("race.search.title")} look="lobby searching">
    <LessonOffer waiting />
    <section class="hero felt">
      <div class="stack">
        <h1>{t("race.search")}</h1>
        <p>{t("race.search.text")}</p>
        <BotOffer match={match} />
        <div class="row">
          <LinkButton href="./" look="quiet">
            {t("race.search.stop")}
          </LinkButton>
        </div>
      </div>
      <CardRow look="fan" cards={["??", "??", "??"]} />
    </section>
    <section class="panel folds">
      <NewToSkippy />
    </section>
  </Page>
);
