// A party's own page: what can be played now, the news, its people, and its tables.

import { useOpened } from "../base/lifetime";
import { PlayedBefore } from "../club/recognition";
import { server } from "../net/connection";
import { Match } from "../net/match";
import { seriesIsOver } from "../net/party";
import { isPassing } from "../net/refusal";
import { useReply } from "../net/replies";
import { PostedDeals } from "../race/deals";
import { EveningPanel } from "../race/evening";
import { HostButton } from "../race/host-tools";
import { tellNews } from "../race/news";
import { NextRaceNews } from "../race/next-race";
import { ChatPanel } from "../race/room";
import { dateAndTime } from "../text/format";
import { isolate, t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button, Form, LinkButton } from "../ui/button";
import { useDistinctHues } from "../ui/colours";
import { Name } from "../ui/names";
import { hasChosenName, NameField, saveName } from "../ui/own-name";
import { Page } from "../ui/page";
import { Fold, Panel } from "../ui/panels";
import { ReportButton } from "../ui/report";
import { go } from "../ui/router";
import { ShareLink } from "../ui/share";
import { MembersDaily } from "./daily";
import { Season } from "./season";
import "./party.css";

type Party = Protocol.PartyState;

const AWAY_SHOWN = 8;

/** Null for a match that retention has deleted. */
export const lookIfKept = (match: string) =>
  server.ask("look", { match }).catch((error) => (isPassing(error) ? Promise.reject(error) : null));

/** The last finished match, through which the page has the party's chat and the host's tools. */
async function watchLast({ match, over, matches }: Party, closed: AbortSignal) {
  const code = over ? match : matches.at(-1);
  const state = code && (await lookIfKept(code));
  if (!state || closed.aborted) return null;
  const last = new Match(state, closed);
  await last.watch({ offset: 0, skip_delay: true });
  tellNews(last, closed);
  return last;
}

function nextLabel(party: Party, isInLobby: boolean) {
  if (isInLobby && party.rounds) return t("race.next.joinRound", { round: party.counted + 1 });
  if (!party.over) return t(isInLobby ? "race.next.join" : "race.next.go");
  if (party.rounds) return t(seriesIsOver(party) ? "race.next.series" : "race.next.round");
  return t("race.next.again");
}

function WaysToRace({ party, last }: { party: Party; last?: Match | null }) {
  const { over, match, may, matches } = party;
  // Before the first finish, there is no last match to tell how the open one stands.
  const first = useReply("look", !over && match && !last ? { match } : null).value;
  const isInLobby = !over && (last?.state.next_race ?? first)?.phase === "lobby";
  async function race() {
    await saveName();
    const next = over ? await server.ask("rematch", { match: party.party }) : party;
    go(`m/${next.match}`);
  }
  return (
    <>
      {!over && last?.state.next_race ? (
        <NextRaceNews state={last.state} />
      ) : (
        <p role="status">
          {t(over ? "party.between" : isInLobby ? "race.next.is.lobby" : "party.isOn")}
        </p>
      )}
      <Form look="row start" onSubmit={race}>
        {!hasChosenName() && <NameField eager />}
        {(!over || may.includes("rematch")) && (
          <Button look="primary large">{nextLabel(party, isInLobby)}</Button>
        )}
        {!over && (
          <LinkButton href={`m/${match}?watch`} look="large">
            {t("race.next.watch")}
          </LinkButton>
        )}
        {over && matches.length > 0 && last !== null && (
          <LinkButton href={`m/${matches.at(-1)}?results`} look="large">
            {t("party.lastResults")}
          </LinkButton>
        )}
      </Form>
    </>
  );
}

function News({ party }: { party: string }) {
  const items = useReply("party_news", { party }).value?.items ?? [];
  if (!items.length) return null;
  return (
    <Panel title={t("party.news")} look="listing">
      <ul class="lines">
        {items.map(({ at, sentence: told, match }) => (
          <li key={`${at} ${told.key}`}>
            <div class="grow two-lines">
              {match ? <a href={`m/${match}?results`}>{sentence(told)}</a> : sentence(told)}
              <p class="muted">{dateAndTime(at)}</p>
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

const Members = ({ party, members }: { party: Party; members: Protocol.Member[] }) => (
  <ul class="lines members">
    {members.map((member) => (
      <li key={member.player}>
        <Name who={member} />
        {member.player === party.owner && <span class="chip role">{t("race.role.owner")}</span>}
        {party.cohosts.includes(member.player) && (
          <span class="chip role">{t("race.role.cohost")}</span>
        )}
        {party.may.includes("report") && <ReportButton who={member} match={party.party} />}
        <span class={member.connected ? "presence chip good" : "presence muted"}>
          {t(member.connected ? "race.where.here" : "race.where.away")}
        </span>
      </li>
    ))}
  </ul>
);

function WhoIsHere({ party, last }: { party: Party; last?: Match | null }) {
  const here = party.members.filter(({ connected }) => connected);
  const away = party.members.filter(({ connected }) => !connected);
  const others = away.slice(AWAY_SHOWN);
  return (
    <Panel title={t("party.people")} tool={last && <HostButton match={last} />}>
      <Members party={party} members={[...here, ...away.slice(0, AWAY_SHOWN)]} />
      {others.length > 0 && (
        <Fold title={t("race.others", { count: others.length })} look="muted">
          <Members party={party} members={others} />
        </Fold>
      )}
      <ShareLink label={t("race.invite.link")} path={`party/${party.party}`} />
    </Panel>
  );
}

export function OwnPage({ party }: { party: Party }) {
  const code = party.party;
  const { value: last } = useOpened((closed) => watchLast(party, closed), []);
  useDistinctHues(last?.state);
  const title = party.title ? isolate(party.title) : t("party.named", { code: isolate(code) });
  return (
    <Page title={title} look="party">
      <section class="hero felt">
        <div class="stack">
          <h1>{title}</h1>
          <WaysToRace party={party} last={last} />
          <PlayedBefore party={code} may={party.may} />
        </div>
      </section>
      <div class="columns">
        <div class="stack">
          <News party={code} />
          <PostedDeals party={party} />
          {party.table.length > 0 && <EveningPanel party={party} />}
          <Season party={party} />
        </div>
        <div class="stack">
          <WhoIsHere party={party} last={last} />
          <MembersDaily party={code} />
          {last && <ChatPanel match={last} />}
        </div>
      </div>
    </Page>
  );
}
