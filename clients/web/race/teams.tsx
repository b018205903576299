// How the teams of one race stand.

import { type Column, placeColumn, ScoreTable } from "../club/scores";
import { number } from "../text/format";
import { t } from "../text/messages";
import { TeamTag } from "../ui/names";

type Team = Omit<Protocol.TeamRow, "won">;

/** A push leaves `teams` out once the host has turned them off, and the state keeps the last. */
export const teamsOf = (state: MatchState) => (state.settings.teams && state.teams) || [];

export const scoreText = (score: number) =>
  number(score, { signDisplay: "exceptZero", minimumFractionDigits: 2, maximumFractionDigits: 2 });

export function TeamTable({ teams, own }: { teams: Team[]; own?: number | null }) {
  const columns: Column<Team>[] = [
    placeColumn(),
    {
      title: t("race.column.team"),
      cell: ({ team }) => <TeamTag team={team} own={team === own} />,
    },
    { title: t("race.column.size"), cell: ({ size }) => number(size) },
    { title: t("race.column.score"), cell: ({ score }) => <b>{scoreText(score)}</b> },
  ];
  return (
    <ScoreTable
      label={t("race.teams")}
      rows={teams}
      columns={columns}
      rowKey={(x) => x.team}
      isOwn={(x) => x.team === own}
    />
  );
}
