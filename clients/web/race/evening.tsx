// A party's running table, its replays, and the final tables of its earlier series.

import { DownloadCsv, Reasons } from "../club/scores";
import { SeriesTable } from "../club/series";
import type { Match } from "../net/match";
import { headlineOf } from "../text/bots";
import { t } from "../text/messages";
import { LinkButton } from "../ui/button";
import { Menu } from "../ui/menu";
import { Banner, Fold, Panel } from "../ui/panels";
import { hasCompany } from "./roles";
import "./results.css";

type Party = Protocol.PartyState;
type Numbered = "race.evening.race" | "race.evening.round" | `race.evening.earlier${"" | "Series"}`;

const Links = ({ paths, label }: { paths: string[]; label: Numbered }) => (
  <div class="row replays">
    {paths.map((path, index) => (
      <LinkButton key={path} href={path} look="chip">
        {t(label, { number: index + 1 })}
      </LinkButton>
    ))}
  </div>
);

const titleOf = ({ rounds }: Party) => t(rounds ? "race.series" : "race.evening");

function Table({ party }: { party: Party }) {
  const { rounds, table, matches, counted, teams, outcome, past_series: pastSeries } = party;
  const replays = matches.map((match) => `m/${match}`);
  const first = matches.length - counted;
  return (
    <>
      {!!rounds && <p>{headlineOf(outcome)}</p>}
      <SeriesTable label={titleOf(party)} table={table} teams={teams} />
      <Reasons outcome={outcome} />
      {counted > 0 && (
        <div>
          <h3 class="muted">{t("race.evening.watch")}</h3>
          <Links
            paths={replays.slice(first)}
            label={rounds ? "race.evening.round" : "race.evening.race"}
          />
        </div>
      )}
      {pastSeries.length > 0 && (
        <div>
          <h3 class="muted">{t("race.evening.finalTables")}</h3>
          <Links paths={pastSeries.map((code) => `s/${code}`)} label="race.evening.earlierSeries" />
        </div>
      )}
      {first > 0 && (
        <Fold title={t("race.evening.earlier.count", { count: first })} look="muted">
          <Links paths={replays.slice(0, first)} label="race.evening.earlier" />
        </Fold>
      )}
    </>
  );
}

const Download = ({ party }: { party: Party }) =>
  party.table.length ? (
    <Menu label={t("race.download")} look="chip" icon="download">
      <DownloadCsv code={party.party} />
    </Menu>
  ) : null;

export const EveningPanel = ({ party }: { party: Party }) => (
  <Panel title={titleOf(party)} look="evening" tool={<Download party={party} />}>
    <Table party={party} />
  </Panel>
);

/** Nothing for a guest, nor while it would only repeat the standings of the race on the screen. */
export function Evening({ match, folded }: { match: Match; folded?: boolean }) {
  const { party, state } = match;
  const hasMore = party?.rounds || party?.matches.some((code) => code !== match.code);
  if (!party || !hasMore || !hasCompany(state)) return null;
  if (!folded) return <EveningPanel party={party} />;
  return (
    <Fold title={titleOf(party)} look="evening">
      <Table party={party} />
      <Download party={party} />
    </Fold>
  );
}

/** In the first lobby of a new series, the way back to how the last one ended. */
export function FinalTable({ match: { party } }: { match: Match }) {
  const last = party && !party.counted && party.past_series.at(-1);
  if (!last) return null;
  return (
    <Banner look="final-table" text={t("race.series.new")}>
      <LinkButton href={`s/${last}`} look="chip">
        {t("race.series.finalTable")}
      </LinkButton>
    </Banner>
  );
}
