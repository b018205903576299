// A party's posted deals: playing one, its ranking, and the way there from a lobby or results.

import { AttemptTable } from "../club/attempts";
import { OwnReview } from "../club/own-review";
import { Reasons } from "../club/scores";
import { server } from "../net/connection";
import type { Match } from "../net/match";
import { startAtOnce } from "../play/new-race";
import { duration, facts, list, weekdayAndTime } from "../text/format";
import { isolate, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button, LinkButton } from "../ui/button";
import { askFirst, showDialog } from "../ui/dialog";
import { saveName } from "../ui/own-name";
import { Banner, Fold, Panel } from "../ui/panels";
import { pagePath } from "./invite";
import { PostDeal } from "./post-deal";
import { terms } from "./settings";
import "./deals.css";

type Party = Protocol.PartyState;
type Deal = Protocol.PostedDeal;

interface Props {
  party: Party;
  deal: Deal;
}

const NAMES_SHOWN = 6;

function Ranking({ deal: { rows, order, settings, may } }: { deal: Deal }) {
  if (!rows.length) return null;
  const replays = may.includes("record");
  return (
    <>
      <AttemptTable label={t("race.posted.ranking")} {...{ rows, order, settings, replays }} />
      {!replays && <p class="muted">{t("race.posted.sealed")}</p>}
    </>
  );
}

function Play({ party, deal }: Props) {
  const { closes_at: closesAt, settings, goals } = deal;
  async function play() {
    await saveName();
    const { match } = await server.ask("play_deal", { party: party.party, deal: deal.deal });
    await startAtOnce(match);
  }
  function ask() {
    const left = Math.min(settings.time_limit * 1000, closesAt - server.now());
    const goal = goals[server.player] ?? settings.goal;
    const text = t("race.posted.once", { goal, time: duration(left) });
    askFirst({ title: t("race.posted.play"), text, agree: t("race.posted.start"), action: play });
  }
  const isBegun = deal.waiting_for.some(({ player, match }) => match && player === server.player);
  return (
    <Button look="primary large" onPress={isBegun ? play : ask}>
      {t(isBegun ? "club.attempt.back" : "race.posted.play")}
    </Button>
  );
}

function Awaited({ deal: { waiting_for: awaited, rows } }: { deal: Deal }) {
  if (!awaited.length) return rows.length ? <p class="muted">{t("race.posted.alone")}</p> : null;
  const names = awaited.slice(0, NAMES_SHOWN).map(({ name }) => isolate(name));
  const count = awaited.length - names.length;
  const rest = count ? [t("race.wait.others", { count })] : [];
  return <p class="muted">{t("race.posted.awaited", { names: list([...names, ...rest]) })}</p>;
}

function OpenDeal({ party, deal }: Props) {
  const { may, goals, settings } = deal;
  const own = deal.rows.find(({ player }) => player === server.player);
  const callOff = () =>
    askFirst({
      title: t("race.posted.cancel"),
      text: t("race.posted.cancel.text"),
      agree: t("race.posted.cancel.agree"),
      action: () => server.ask("cancel_deal", { party: party.party, deal: deal.deal }),
    });
  const goal = goals[server.player];
  return (
    <article class="stack posted-deal">
      <div>
        <h3>{t("race.posted.by", { time: weekdayAndTime(deal.closes_at) })}</h3>
        <p class="muted">{facts(terms(settings), !!goal && t("race.posted.ownGoal", { goal }))}</p>
      </div>
      {may.includes("play_deal") && <Play party={party} deal={deal} />}
      <Ranking deal={deal} />
      <Awaited deal={deal} />
      {own?.match && !may.includes("record") && (
        <Fold title={t("race.review")} look="muted">
          <OwnReview match={own.match} />
        </Fold>
      )}
      {may.includes("cancel_deal") && (
        <Button look="quiet" onPress={callOff}>
          {t("race.posted.cancel")}
        </Button>
      )}
    </article>
  );
}

const ClosedDeal = ({ deal }: { deal: Deal }) => (
  <article class="stack posted-deal">
    <div>
      <h3>{deal.outcome && sentence(deal.outcome.headline)}</h3>
      <p class="muted">
        {facts(t("race.posted.on", { time: weekdayAndTime(deal.posted_at) }), terms(deal.settings))}
      </p>
    </div>
    <Reasons outcome={deal.outcome} />
    <Ranking deal={deal} />
  </article>
);

/** Nothing for a member of a party that has no deals. */
export function PostedDeals({ party }: { party: Party }) {
  const mayPost = party.may.includes("post_deal");
  if (!mayPost && !party.deals.length) return null;
  const open = party.deals.filter(({ closed }) => !closed);
  const [latest, ...earlier] = party.deals.filter(({ closed }) => closed).reverse();
  const post = mayPost && (
    <Button look="chip" icon="plus" onPress={() => showDialog(<PostDeal party={party} />)}>
      {t("race.posted.post")}
    </Button>
  );
  return (
    <Panel title={t("race.posted")} tool={post}>
      {!party.deals.length && <p class="muted">{t("race.posted.about")}</p>}
      {open.map((deal) => (
        <OpenDeal key={deal.deal} party={party} deal={deal} />
      ))}
      {latest && <ClosedDeal deal={latest} />}
      {earlier.length > 0 && (
        <Fold title={t("race.posted.earlier", { count: earlier.length })} look="muted stack">
          {earlier.map((deal) => (
            <ClosedDeal key={deal.deal} deal={deal} />
          ))}
        </Fold>
      )}
    </Panel>
  );
}

export const DealWaiting = ({ match: { party } }: { match: Match }) =>
  party?.may.includes("play_deal") ? (
    <Banner text={t("race.posted.waiting")}>
      <LinkButton href={pagePath(party.party)} look="chip">
        {t("race.posted.see")}
      </LinkButton>
    </Banner>
  ) : null;
