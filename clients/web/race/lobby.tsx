// The screen before a race. A guest sees who is here and Ready; a host also invites and sets up.

import { signal } from "@preact/signals";
import { PlayedBefore } from "../club/recognition";
import { LessonButton, LessonOffer } from "../lesson/offer";
import type { Match } from "../net/match";
import { facts } from "../text/format";
import { isolate, t } from "../text/messages";
import { Button } from "../ui/button";
import { HowToPlay } from "../ui/help";
import { Page } from "../ui/page";
import { Fold, Panel } from "../ui/panels";
import { QrCode } from "../ui/share";
import { BotLevel, botLevel } from "./bots";
import { DealWaiting } from "./deals";
import { Evening, FinalTable } from "./evening";
import { HandicapTools } from "./goals";
import { HostButton, Lock } from "./host-tools";
import { InviteLink, invitePath, PartyPageLink } from "./invite";
import { aboutMoves } from "./moves";
import { LinkAdvice } from "./outage";
import { Reach } from "./reach";
import { Readiness } from "./readiness";
import { hasCompany } from "./roles";
import { ChatPanel } from "./room";
import { Roster } from "./roster";
import {
  ALL_SETTINGS,
  aboutDeal,
  SettingFields,
  SettingList,
  type SettingName,
  terms,
} from "./settings";
import { teamsOf } from "./teams";
import "./lobby.css";

const COMMON_SETTINGS: SettingName[] = ["goal", "teams", "rank_by", "ranked"];

/** A host who has opened the rarer settings finds them open in the next lobby. */
const showsAllSettings = signal(false);

function Heading({ match, isHosts }: { match: Match; isHosts: boolean }) {
  const { party, state } = match;
  const title = party?.title && isolate(party.title);
  const round =
    !!party?.rounds && t("race.roundOf", { round: party.counted + 1, rounds: party.rounds });
  const { goal } = match.you ?? state.settings;
  const ownGoal = goal !== state.settings.goal && t("race.goal.own", { goal });
  const path = invitePath(state);
  if (!isHosts)
    return (
      <section class="lobby-heading felt">
        <h1>{title || t("race.lobby")}</h1>
        <p>{facts(round, terms(state.settings), ownGoal)}</p>
      </section>
    );
  return (
    <section class="lobby-heading invite felt">
      <h1>
        <small>{facts(title || null, round) || t("race.invite")} </small>
        <span dir="ltr" translate={false}>
          {state.party ?? state.match}
        </span>
      </h1>
      <QrCode path={path} />
      <InviteLink match={match} />
      <Reach />
    </section>
  );
}

function Players({ match, isHosts }: { match: Match; isHosts: boolean }) {
  const { state } = match;
  const isOneSided = !!state.settings.teams && state.total > 1 && teamsOf(state).length < 2;
  return (
    <section class="panel players">
      <div class="row spread">
        <h2 class="grow">{t("race.players")}</h2>
        {isHosts && <PartyPageLink match={match} />}
        <HostButton match={match} />
      </div>
      <Roster match={match} />
      {isOneSided && <p role="status">{t("race.teams.oneSided")}</p>}
      <HandicapTools match={match} />
      <div class="row field-tools">
        {match.may("add_bot") && hasCompany(state) && (
          <div class="row joined grow">
            <BotLevel />
            <Button icon="plus" onPress={() => match.ask("add_bot", { level: botLevel() })}>
              {t("race.bot.add")}
            </Button>
          </div>
        )}
        {match.may("balance_teams") && (
          <Button onPress={() => match.ask("balance_teams")}>{t("race.teams.balance")}</Button>
        )}
      </div>
      <Readiness match={match}>{!isHosts && <PartyPageLink match={match} />}</Readiness>
    </section>
  );
}

const Explanations = ({ match, match: { state } }: { match: Match }) => (
  <>
    {aboutMoves(match) && <p class="muted">{aboutMoves(match)}</p>}
    {state.settings.ranked && <p class="muted">{t("race.ranked.about")}</p>}
    {!!state.settings.teams && <p class="muted">{t("race.teams.rule")}</p>}
    <p class="muted">{aboutDeal(state)}</p>
  </>
);

function HostsSettings({ match }: { match: Match }) {
  const { settings, seed_chosen: isKnownDeal } = match.state;
  const common = COMMON_SETTINGS.filter((name) => name !== "ranked" || !isKnownDeal);
  const rare = ALL_SETTINGS.filter((name) => !COMMON_SETTINGS.includes(name));
  const onChange = (change: Partial<Protocol.Settings>) => match.ask("settings", change);
  return (
    <Panel title={t("race.settings")}>
      <SettingFields only={common} settings={settings} onChange={onChange} />
      <Explanations match={match} />
      <Fold title={t("race.settings.more")} look="rare-settings" open={showsAllSettings}>
        <SettingFields only={rare} settings={settings} onChange={onChange} />
        <Lock match={match} />
      </Fold>
    </Panel>
  );
}

export const NewToSkippy = () => (
  <Fold title={t("race.newcomer")}>
    <HowToPlay />
    <LessonButton waiting />
  </Fold>
);

/** One layout serves both roles, so that becoming the host disturbs nothing that is in use. */
export function Lobby({ match }: { match: Match }) {
  const { state } = match;
  const isHosts = match.may("settings") && hasCompany(state);
  const title = t("race.lobby.title", { code: isolate(state.party ?? state.match) });
  return (
    <Page title={title} look={isHosts ? "lobby hosts" : "lobby guests"}>
      <LinkAdvice match={match} />
      <div class="lobby-column">
        <Heading match={match} isHosts={isHosts} />
        <FinalTable match={match} />
        <DealWaiting match={match} />
        <Players match={match} isHosts={isHosts} />
        <PlayedBefore {...state} />
      </div>
      <div class="lobby-column">
        {match.seated && <LessonOffer waiting />}
        {isHosts && <HostsSettings match={match} />}
        <ChatPanel match={match} />
        {isHosts && <Evening match={match} />}
        <section class="panel folds">
          {!isHosts && <Evening match={match} folded />}
          {isHosts ? (
            <NewToSkippy />
          ) : (
            <Fold title={t("race.about")}>
              <SettingList settings={state.settings} />
              <Explanations match={match} />
              <NewToSkippy />
            </Fold>
          )}
        </section>
      </div>
    </Page>
  );
}
