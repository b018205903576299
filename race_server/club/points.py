"""The tables of points that several results add up to, in a series or a party."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import UNSET

from engine.party.events import Score
from engine.party.outcome import outcome
from engine.party.table import Total, add_up_teams, row_id
from race_server.club.entries import Result
from race_server.protocol.club_replies import SeriesRow
from race_server.protocol.state import Outcome, Sentence
from race_server.protocol.teams import TeamTable, TeamTotal


class PointsTable(NamedTuple):
    rows: list[SeriesRow]
    teams: TeamTable
    outcome: Outcome


def scores_of(result: Result) -> tuple[Score, ...]:
    scores = []
    for who, earned in result.worths():
        player = row_id(who.player, who.name, who.kind, who.scripted)
        figures = earned.place, earned.points, earned.won, earned.team, earned.uncounted
        scores.append(Score(player, who.name, who.kind, *figures))
    return tuple(scores)


def points_table(
    totals: Sequence[Total], matches: Sequence[Sequence[Score]], rounds: int | None
) -> PointsTable:
    """`totals` are what `matches` add up to, under the names to show."""
    told = outcome(totals, matches, rounds)
    return PointsTable(
        [SeriesRow(**x._asdict(), result=Sentence.of(told.results[x.player])) for x in totals],
        [TeamTotal(*row) for row in add_up_teams(matches)] or UNSET,
        Outcome.of(told),
    )
