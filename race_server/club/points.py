"""The tables of points that several results add up to, in a series or a party."""

from collections.abc import Sequence

from msgspec import UNSET

from engine.party.events import Score
from engine.party.table import add_up_teams, row_id
from race_server.club.entries import Result
from race_server.protocol.teams import TeamTable, TeamTotal


def scores_of(result: Result) -> tuple[Score, ...]:
    scores = []
    for who, earned in result.worths():
        player = row_id(who.player, who.name, who.kind, who.scripted)
        figures = earned.place, earned.points, earned.won, earned.team
        scores.append(Score(player, who.name, who.kind, *figures))
    return tuple(scores)


def team_table(matches: Sequence[Sequence[Score]]) -> TeamTable:
    return [TeamTotal(*row) for row in add_up_teams(matches)] or UNSET
