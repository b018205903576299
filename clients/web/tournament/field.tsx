// Everyone in a tournament: the entrants, and afterwards their final places.

import { type Column, DownloadCsv, Note, placeAndPlayer, ScoreTable } from "../club/scores";
import { server } from "../net/connection";
import type { Tournament } from "../net/tournaments";
import { number } from "../text/format";
import { t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Name } from "../ui/names";
import { Panel } from "../ui/panels";
import { ReportButton } from "../ui/report";
import { asWho, isNamed } from "./heats";
import { RemoveEntrant } from "./organiser";
import { useSome } from "./some";

const AT_FIRST = 32;

interface FieldProps {
  state: Tournament;
  /** The text that a name must hold to be shown. */
  sought: string;
}

function useFound<Row extends Who>(all: Row[], sought: string) {
  const found = all.filter((row) => isNamed(row, sought));
  const [shown, more] = useSome(found, AT_FIRST, ({ player }) => player === server.player);
  const none = <p class="muted">{t(sought ? "tournament.noSuchName" : "tournament.nobody")}</p>;
  return [shown, found.length ? more : none] as const;
}

const Report = ({ state, who }: { state: Tournament; who: Who }) =>
  state.may.includes("report") ? <ReportButton who={who} match={state.tournament} /> : null;

export function Entrants({ state, sought }: FieldProps) {
  const [shown, footer] = useFound(state.entrants, sought);
  return (
    <Panel title={t("tournament.entrants", { count: state.entrants.length })}>
      <ul class="entrants">
        {shown.map((entrant) => (
          <li key={entrant.player} class={entrant.status === "in" ? undefined : "out"}>
            {entrant.seed !== null && (
              <span class="rank" title={t("tournament.seed", { seed: entrant.seed })}>
                {number(entrant.seed)}
              </span>
            )}
            <Name who={asWho(entrant)} />
            {entrant.status !== "in" && <small class="fate">{sentence(entrant.result)}</small>}
            <Report state={state} who={asWho(entrant)} />
            {state.may_for[entrant.player]?.includes("remove_entrant") && (
              <RemoveEntrant tournament={state.tournament} entrant={entrant} />
            )}
          </li>
        ))}
      </ul>
      {footer}
    </Panel>
  );
}

export function Places({ state, sought }: FieldProps) {
  const entrants = new Map(state.entrants.map((entrant) => [entrant.player, asWho(entrant)]));
  const rows = state.standings.map((row) => ({ ...entrants.get(row.player), ...row }));
  const [shown, footer] = useFound(rows, sought);
  const reached: Column<Protocol.TournamentPlace> = {
    title: t("tournament.reached"),
    cell: ({ round, result }) => (
      <>
        {state.round_names[round - 1] ? sentence(state.round_names[round - 1]) : "–"}
        <Note>{sentence(result)}</Note>
      </>
    ),
  };
  const title = t("tournament.places");
  return (
    <Panel title={title} look="places" tool={<DownloadCsv code={state.tournament} look="chip" />}>
      <ScoreTable label={title} rows={shown} columns={[...placeAndPlayer(), reached]} />
      {footer}
    </Panel>
  );
}
