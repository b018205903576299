// The running table of a series or of a party's evening, and /s/CODE, the page of a series.

import { useWork } from "../base/lifetime";
import { server } from "../net/connection";
import { isPassing } from "../net/refusal";
import { useReply } from "../net/replies";
import { headlineOf } from "../text/bots";
import { number, ordinal } from "../text/format";
import { isolate, type Phrase, t } from "../text/messages";
import { LinkButton } from "../ui/button";
import { TeamTag } from "../ui/names";
import { Page, Unready } from "../ui/page";
import { Panel } from "../ui/panels";
import { go, type Visit } from "../ui/router";
import {
  type Column,
  DownloadCsv,
  placeAndPlayer,
  placeColumn,
  Reasons,
  ScoreTable,
} from "./scores";

const [ROUNDS_SHOWN, ROUNDS_ON_A_PHONE] = [4, 2];

type Total = Pick<Protocol.SeriesRow, "places" | "points">;

function roundsAndPoints([first]: Total[]): Column<Total>[] {
  const rounds = first.places.map(
    (_, index, all): Column<Total> => ({
      title: t("club.column.round", { round: index + 1 }),
      cell: ({ places: { [index]: place } }) => (place ? ordinal(place) : "–"),
      look: index < all.length - ROUNDS_ON_A_PHONE ? "round optional" : "round",
    }),
  );
  return [
    ...rounds.slice(-ROUNDS_SHOWN),
    { title: t("club.column.points"), cell: ({ points }) => <b>{number(points)}</b> },
  ];
}

interface SeriesProps {
  label: Phrase;
  table: Protocol.SeriesRow[];
  teams?: Protocol.TeamTotal[];
}

/** The teams' points come first, if any race had teams. */
export function SeriesTable({ label, table, teams }: SeriesProps) {
  if (!table.length) return <p class="muted">{t("club.series.scoring")}</p>;
  const ownTeam = table.find(({ player }) => player === server.player)?.team;
  const teamColumn: Column<Protocol.TeamTotal> = {
    title: t("club.column.team"),
    cell: ({ team }) => <TeamTag team={team} own={team === ownTeam} />,
  };
  return (
    <>
      {!!teams?.length && (
        <ScoreTable
          label={t("club.series.teams")}
          rows={teams}
          rowKey={({ team }) => team}
          columns={[placeColumn(), teamColumn, ...roundsAndPoints(teams)]}
        />
      )}
      <ScoreTable
        label={label}
        rows={table}
        columns={[...placeAndPlayer(), ...roundsAndPoints(table)]}
      />
    </>
  );
}

/** Leads to the series' party, or shows the final table once the party has moved on. */
export function SeriesPage({ param }: Visit) {
  const { value: series, error } = useReply("series", { series: param });
  const party = useReply("party", series?.finished ? { party: param } : null);
  // The party's page also says why a series can't be opened.
  const isAtParty = series
    ? !series.finished || party.value?.series === series.series
    : !!error && !isPassing(error);
  useWork(() => isAtParty && go(`party/${param}`, { replace: true }), [isAtParty]);
  if (isAtParty) return <Unready />;
  if (!series || !(party.value || party.error)) return <Unready error={error} />;
  return (
    <Page title={t("club.series.title", { code: isolate(series.series) })} look="medium">
      <section class="panel">
        <div class="row spread">
          <h1>{headlineOf(series.outcome)}</h1>
          <DownloadCsv code={series.series} series look="chip" />
        </div>
        <SeriesTable label={t("club.series")} table={series.table} teams={series.teams} />
        <Reasons outcome={series.outcome} />
        {party.value && (
          <LinkButton href={`party/${party.value.party}`} look="primary large">
            {t("club.series.toParty")}
          </LinkButton>
        )}
      </section>
      <Panel title={t("club.series.replays")}>
        <div class="row">
          {series.matches.map((match, index) => (
            <LinkButton key={match} href={`m/${match}`}>
              {t("club.series.round", { round: index + 1 })}
            </LinkButton>
          ))}
        </div>
      </Panel>
    </Page>
  );
}
