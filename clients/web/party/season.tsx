// A party's season, its past champions, and the host's way to start the next.

import { type Column, Note, placeAndPlayer, ScoreTable } from "../club/scores";
import { server } from "../net/connection";
import { date, facts, nameList, number } from "../text/format";
import { t } from "../text/messages";
import { sentence } from "../text/sentences";
import { Button } from "../ui/button";
import { askFirst } from "../ui/dialog";
import { Fold, Panel } from "../ui/panels";

const SEASONS_SHOWN = 3;

const columns = (): Column<Protocol.SeasonRow>[] => [
  ...placeAndPlayer(),
  { title: t("party.season.wins"), cell: ({ wins }) => number(wins) },
  {
    title: t("club.column.points"),
    cell: ({ points, dropped }) => (
      <>
        <b>{number(points)}</b>
        <Note>{dropped > 0 && t("party.season.dropped", { dropped })}</Note>
      </>
    ),
  },
];

const Champions = ({ seasons }: { seasons: Protocol.PastSeason[] }) => (
  <ul class="lines">
    {seasons.map(({ number, champions, points, ended_at }) => (
      <li key={number}>
        <div class="grow two-lines">
          <b>{nameList(champions.map(({ name }) => name))}</b>
          <p class="muted">
            {facts(
              t("party.season", { number }),
              t("party.season.points", { points }),
              date(ended_at),
            )}
          </p>
        </div>
      </li>
    ))}
  </ul>
);

function NewSeason({ party }: { party: string }) {
  const ask = () =>
    askFirst({
      title: t("party.season.new.title"),
      text: t("party.season.new.text"),
      agree: t("party.season.new.agree"),
      action: () => server.ask("new_season", { party }),
    });
  return <Button onPress={ask}>{t("party.season.new")}</Button>;
}

export function Season({ party }: { party: Protocol.PartyState }) {
  const { season, current_season: current, may } = party;
  const title = t("party.season", { number: current.number });
  const past = [...party.past_seasons].reverse();
  const older = past.slice(SEASONS_SHOWN);
  const tool = may.includes("new_season") && <NewSeason party={party.party} />;
  return (
    <Panel title={title} look="season" tool={tool}>
      {season.length > 0 ? (
        <ScoreTable label={title} rows={season} columns={columns()} />
      ) : (
        <p>{t("party.season.empty")}</p>
      )}
      <p class="muted">{current.notes.map(sentence).join(" ")}</p>
      {past.length > 0 && (
        <div>
          <h3>{t("party.champions")}</h3>
          <Champions seasons={past.slice(0, SEASONS_SHOWN)} />
        </div>
      )}
      {older.length > 0 && (
        <Fold title={t("party.champions.older", { count: older.length })} look="muted">
          <Champions seasons={older} />
        </Fold>
      )}
    </Panel>
  );
}
