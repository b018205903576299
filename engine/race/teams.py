"""Assigns teams: to players who have not chosen one, or to everyone by rating."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import combinations
from statistics import fmean

from engine.race.events import Membership
from engine.race.state import Race

# In a larger field a draft alone is even enough, and trying every swap would be slow.
_SWAPS_UP_TO = 24


def with_teams_for(race: Race, players: Iterable[str]) -> Race:
    """Put each of `players` who has no team on the smallest one. A tie goes to the first.

    Players whom the lobby awaits count, so that a newcomer doesn't take their place.
    """
    info = race.info
    if info.settings.teams is None:
        return race
    teams = dict(info.teams)
    expected = {*info.seat_numbers, *info.awaited} - info.banned
    sizes = Counter(teams[player] for player in expected if player in teams)
    for player in players:
        if player not in teams:
            teams[player] = min(range(1, info.settings.teams + 1), key=sizes.__getitem__)
            sizes[teams[player]] += 1
    return race._replace(info=info._replace(teams=teams))


def regrouped(race: Race) -> Race:
    """Reassign teams after their number has changed. A choice that still fits is kept."""
    info, count = race.info, race.info.settings.teams or 0
    kept = {player: team for player, team in info.chosen_teams.items() if team <= count}
    race = race._replace(info=info._replace(teams=kept, chosen_teams=kept))
    return with_teams_for(race, info.seat_numbers)


def balanced(ratings: Mapping[str, float], count: int) -> tuple[Membership, ...]:
    """Teams that differ in size by one at most, with mean ratings close together.

    It is a snake draft, improved by swapping pairs. The same ratings give the same teams.
    """
    snake = [*range(1, count + 1), *range(count, 0, -1)]
    best_first = sorted(ratings, key=ratings.__getitem__, reverse=True)
    teams = {player: snake[n % len(snake)] for n, player in enumerate(best_first)}
    if 0 < len(teams) <= _SWAPS_UP_TO:
        _swap_while_closer(teams, ratings)
    return tuple(Membership(*each) for each in teams.items())


def _swap_while_closer(teams: dict[str, int], ratings: Mapping[str, float]) -> None:
    sizes, mean = Counter(teams.values()), fmean(ratings.values())
    surplus = dict.fromkeys(sizes, 0.0)
    for player, team in teams.items():
        surplus[team] += ratings[player] - mean

    def gain(pair: tuple[str, str]) -> float:
        """How much a swap lowers the squared distances of the teams' means from the field's."""
        one, other = pair
        shift = ratings[other] - ratings[one]
        return (teams[one] != teams[other]) * sum(
            (surplus[team] ** 2 - (surplus[team] + change) ** 2) / sizes[team] ** 2
            for team, change in ((teams[one], shift), (teams[other], -shift))
        )

    while (pair := max(combinations(teams, 2), key=gain, default=None)) and gain(pair) > 1:
        one, other = pair
        surplus[teams[one]] += ratings[other] - ratings[one]
        surplus[teams[other]] -= ratings[other] - ratings[one]
        teams[one], teams[other] = teams[other], teams[one]
