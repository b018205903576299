"""Simulate farms of identities that lose on purpose, and show what their owner gains.

Every race goes through the server's own rules and projection. Run it with
`python -m benchmarks.farms`. It is seeded, so its figures are the same on any machine.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from statistics import correlation, quantiles
from typing import cast

from engine.game import Move, deal
from engine.race import Origin, Settings, advance, begin, catch_up
from engine.race.commands import Command, Join, Play, Resign, Start
from engine.race.events import REVISION, Created
from engine.solver import solve
from race_server.club.careers import Career
from race_server.club.changes import IndexChanges
from race_server.club.indexes import Indexes
from race_server.club.results import SHORTEST_SPRINT, SPRINT, result_of
from race_server.store import Store

SEED, FARMER = "farm", "farmer"
RACES, HONEST_PLAYERS, HONEST_RACES = 200, 120, 60
# The shortest race that counts, in milliseconds.
PATIENT = SHORTEST_SPRINT + 250


class Club:
    """Careers as the ledger gives them, without a server. `now` is the time that has been spent."""

    def __init__(self) -> None:
        self.careers: defaultdict[str, Career] = defaultdict(Career)
        self.now = 0
        self._line: Sequence[Move] = solve(deal(SEED), goal=SPRINT).moves
        self._numbers = count(1)

    def race(self, players: Sequence[str], lasts: int = PATIENT, moves: int = 12) -> None:
        """A ranked sprint. The first finishes, and the others resign in order after `moves`."""
        number, settings = next(self._numbers), Settings(0, goal=SPRINT).changed({"ranked": True})
        terms = players[0], SEED, settings, Origin(), False, True, None, REVISION
        race = begin(Created(self.now, str(number), *terms))
        steps: list[tuple[int, Command]] = [(0, Join(player, player)) for player in players]
        steps.append((0, Start(players[0])))
        for place, player in enumerate(players):
            line = self._line[:moves] if place else self._line
            steps += [(lasts + place, Play(player, n, (x,))) for n, x in enumerate(line, 1)]
            steps += [(lasts + place, Resign(player))] if place else []
        for after, command in steps:
            race, _ = advance(catch_up(race, self.now + after)[0], command, self.now + after)
        result = result_of(race)
        assert result is not None
        # The changes are only collected, so no store is needed.
        IndexChanges(Indexes(cast(Store, None), 0), self.careers, set()).apply(number, result)
        self.now += lasts


def too_fast(club: Club) -> None:
    for number in range(RACES):
        club.race([FARMER, f"fresh{number}"], lasts=1000)


def idle_losers(club: Club) -> None:
    for number in range(RACES):
        club.race([FARMER, f"fresh{number}"], moves=0)


def all_at_once(club: Club) -> None:
    for number in range(RACES):
        club.now = 0
        club.race([FARMER, f"fresh{number}"])


def one_loser(club: Club) -> None:
    for _ in range(RACES):
        club.race([FARMER, "other"])


def fresh_losers(club: Club) -> None:
    for number in range(RACES):
        club.race([FARMER, f"fresh{number}"])


def settled_losers(club: Club) -> None:
    losers, chance = [f"loser{number}" for number in range(30)], random.Random(0)
    while any(club.careers[loser].provisional for loser in losers):
        club.race(chance.sample(losers, len(losers)))
    for number in range(RACES):
        club.race([FARMER, losers[number % len(losers)]])


FARMS: dict[str, Callable[[Club], None]] = {
    "hasty: wins in a second against fresh identities": too_fast,
    "hasty: fresh identities that resign without playing": idle_losers,
    "hasty: fresh identities that play, all races at once": all_at_once,
    "patient: one identity that plays and loses": one_loser,
    "patient: a fresh identity for each race": fresh_losers,
    "patient: 30 identities, raced among themselves until settled": settled_losers,
}


def honest_club() -> str:
    """A player's showing in a race is their strength plus luck, both normal and of equal spread."""
    club, chance = Club(), random.Random(0)
    strengths = {f"player{number}": chance.gauss() for number in range(HONEST_PLAYERS)}
    for _ in range(HONEST_RACES):
        drawn = chance.sample(list(strengths), HONEST_PLAYERS)
        for pair in zip(drawn[::2], drawn[1::2], strict=True):
            club.race(sorted(pair, key=lambda player: chance.gauss(-strengths[player])))
    ratings = [club.careers[player].rating for player in strengths]
    return (
        f"{HONEST_PLAYERS} honest players after {HONEST_RACES} duels each: a tenth are above "
        f"{quantiles(ratings, n=10)[-1]:.0f}, the best has {max(ratings)}, and rating correlates "
        f"with strength at {correlation(ratings, list(strengths.values())):.2f}."
    )


def main() -> None:
    print(f"| A farm of {RACES} wins | Minutes | Rating | On the leaderboard |\n|---|---|---|---|")
    for name, farm in FARMS.items():
        club = Club()
        farm(club)
        farmer = club.careers[FARMER]
        rating = farmer.rating if farmer.rated else "none"
        listed = "yes" if farmer.on_leaderboard else "no"
        print(f"| {name} | {club.now / 60_000:.1f} | {rating} | {listed} |")
    print(f"\n{honest_club()}")


if __name__ == "__main__":
    main()
