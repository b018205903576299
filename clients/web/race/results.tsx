// The screen after a race: the verdict, one main way on, the tables and the chat.

import { PlayedBefore } from "../club/recognition";
import { DownloadCsv, Reasons } from "../club/scores";
import { SeriesTable } from "../club/series";
import type { Match } from "../net/match";
import { recordText } from "../net/record";
import { isolate, rich, t } from "../text/messages";
import { Button, LinkButton } from "../ui/button";
import { Dialog, showDialog } from "../ui/dialog";
import { Menu } from "../ui/menu";
import { Page } from "../ui/page";
import { Fold, Panel } from "../ui/panels";
import { saveFile } from "../ui/save-file";
import { ShareLink } from "../ui/share";
import { DealWaiting } from "./deals";
import { Evening } from "./evening";
import { HostButton } from "./host-tools";
import { InviteLink, PartyPageLink } from "./invite";
import { EvenRematch, NextRace, NextRaceNews } from "./next-race";
import { LinkAdvice } from "./outage";
import { Reactions } from "./reactions";
import { hasCompany } from "./roles";
import { ChatPanel } from "./room";
import { SplitsPanel } from "./splits";
import { Standings } from "./standings";
import { TeamTable, teamsOf } from "./teams";
import { type Series, useEndedSeries, Verdict } from "./verdict";
import "./results.css";

const Challenge = ({ code }: { code: string }) => (
  <Dialog title={t("race.challenge")}>
    <p class="muted">{t("race.challenge.text")}</p>
    <ShareLink label={t("race.challenge.link")} path={`c/${code}`} />
  </Dialog>
);

function Actions({ match }: { match: Match }) {
  const { state, code } = match;
  const challenge = state.origin.kind === "ghost" && state.origin.ref;
  const canBeRaced = match.may("challenge");
  return (
    <>
      <NextRaceNews state={state} />
      <div class="row main-actions">
        {challenge && (
          <LinkButton href={`c/${challenge}`} look="large primary">
            {t("race.ranking")}
          </LinkButton>
        )}
        <NextRace match={match} look={challenge ? "" : "primary"} />
      </div>
      <EvenRematch match={match} />
      {match.may("record") && (
        <div class="row further-actions">
          <LinkButton href={`m/${code}`}>{t("race.replay")}</LinkButton>
          <LinkButton href={`m/${code}?review`}>{t("race.review")}</LinkButton>
          {canBeRaced && (
            <Button onPress={() => showDialog(<Challenge code={code} />)}>
              {t("race.challenge")}
            </Button>
          )}
          {canBeRaced && !challenge && (
            <LinkButton href={`c/${code}`}>{t("race.raceReplay")}</LinkButton>
          )}
        </div>
      )}
      {match.may("react") && <Reactions match={match} most={2} />}
    </>
  );
}

function Downloads({ match }: { match: Match }) {
  async function saveRecord() {
    saveFile(`skippy-${match.code}.jsonl`, await recordText(match.code), "application/jsonl");
  }
  return (
    <Menu label={t("race.download")} look="chip" icon="download">
      <DownloadCsv code={match.code} />
      {match.may("record") && <Button onPress={saveRecord}>{t("race.download.record")}</Button>}
    </Menu>
  );
}

const AboutDeal = ({ seed }: { seed: string }) => (
  <Fold title={t("race.deal")} look="muted">
    <p>{rich("race.deal.seed", { seed: <bdi class="code">{seed}</bdi> })}</p>
    <a href={`play?seed=${encodeURIComponent(seed)}`}>{t("race.deal.play")}</a>
  </Fold>
);

function Tables({ match, outcome }: { match: Match; outcome: Protocol.Outcome }) {
  const { state, you } = match;
  const teams = teamsOf(state);
  const title = t(state.origin.kind === "series" ? "race.thisRound" : "race.standings");
  return (
    <>
      {teams.length > 0 && (
        <Panel title={t("race.teams")}>
          <TeamTable teams={teams} own={you?.team} />
          <p class="muted">{t("race.teams.rule")}</p>
        </Panel>
      )}
      <Panel title={title} tool={<Downloads match={match} />}>
        <Standings match={match} />
        <Reasons outcome={outcome} />
        {state.seed && <AboutDeal seed={state.seed} />}
      </Panel>
      <SplitsPanel match={match} />
    </>
  );
}

/** Once the party has begun another series, its own table no longer has this one. */
const PastSeries = ({ series: { series, table, teams, outcome } }: { series: Series }) => (
  <Panel
    title={t("race.series.finalTable")}
    tool={
      <Menu label={t("race.download")} look="chip" icon="download">
        <DownloadCsv code={series} series />
      </Menu>
    }
  >
    <SeriesTable label={t("race.series.finalTable")} table={table} teams={teams} />
    <Reasons outcome={outcome} />
  </Panel>
);

/** The host's tools, and the link that brings more friends. */
function BringFriend({ match }: { match: Match }) {
  if (!match.state.party) return <HostButton match={match} />;
  return (
    <Panel title={t("race.invite.more")} tool={<HostButton match={match} />}>
      <InviteLink match={match} />
      <PartyPageLink match={match} />
    </Panel>
  );
}

/** For a lobby that closed unused. The party can go on from it. */
const Unraced = ({ match, outcome }: { match: Match; outcome: Protocol.Outcome }) => (
  <section class="panel unraced">
    {match.party?.title && (
      <b>
        <bdi>{match.party.title}</bdi>
      </b>
    )}
    <h1>{t("race.unraced")}</h1>
    <Reasons outcome={outcome} />
    <NextRaceNews state={match.state} />
    <div class="row">
      <NextRace match={match} />
      <LinkButton href="./" look="large">
        {t("ui.home")}
      </LinkButton>
    </div>
  </section>
);

export function Results({ match }: { match: Match }) {
  const { state, party } = match;
  const series = useEndedSeries(match);
  // Every finished match has one.
  const outcome = state.outcome as Protocol.Outcome;
  const wasRaced = state.starts_at !== null && !!state.standings?.length;
  const isShared = hasCompany(state);
  const title = t(wasRaced ? "race.results" : "race.named", { code: isolate(match.code) });
  return (
    <Page title={title} look={wasRaced ? "results" : "medium"}>
      <LinkAdvice match={match} />
      <DealWaiting match={match} />
      {wasRaced ? (
        <Verdict match={match} outcome={outcome} series={series}>
          <Actions match={match} />
        </Verdict>
      ) : (
        <Unraced match={match} outcome={outcome} />
      )}
      <div class={wasRaced && isShared ? "columns" : "stack"}>
        <div class="stack results-column">
          {series && party?.series !== series.series && <PastSeries series={series} />}
          {wasRaced && <Tables match={match} outcome={outcome} />}
        </div>
        {isShared && (
          <div class="stack results-column">
            <Evening match={match} />
            <ChatPanel match={match} />
            <BringFriend match={match} />
            <PlayedBefore {...state} />
          </div>
        )}
      </div>
    </Page>
  );
}
