"""Scores teams from their players' places, so that size gives no edge.

A team gains a point for each rival that one of its players beats, loses one for each who beats
them, and divides the sum by the square root of its size. Dividing by the size itself would leave a
small team's score more to luck, and among three or more teams it would win more often. The price
is that among very uneven teams, many good places can outscore one first place.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from engine.race.events import TeamStanding


class Contribution(NamedTuple):
    """What one player brings to their team. Equal results have the same `place`."""

    team: int
    place: int
    home: int


def team_letter(team: int) -> str:
    return chr(ord("A") + team - 1)


def scored(field: Sequence[Contribution]) -> tuple[TeamStanding, ...]:
    """The teams that have players, best first. Equal scores, to two decimals, share a place."""
    places = sorted(each.place for each in field)
    members: defaultdict[int, list[Contribution]] = defaultdict(list)
    for each in field:
        members[each.team].append(each)

    def score(team: list[Contribution]) -> float:
        # Between two players of one team, the point gained and the point lost cancel.
        beaten = sum(len(places) - bisect_right(places, each.place) for each in team)
        beaten_by = sum(bisect_left(places, each.place) for each in team)
        return round((beaten - beaten_by) / sqrt(len(team)), 2)

    scores = {number: score(team) for number, team in members.items()}
    rows = (
        TeamStanding(
            number,
            1 + sum(other > scores[number] for other in scores.values()),
            scores[number],
            len(team),
            round(fmean([each.home for each in team]), 1),
        )
        for number, team in members.items()
    )
    return tuple(sorted(rows, key=lambda row: (row.place, row.team)))
