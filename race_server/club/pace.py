"""A player's recent pace: the milliseconds, or the moves, that a whole game would take them.

It comes from races of any goal, friendly or ranked, finished or not. So goals, teams, seeds and
bots can be matched on a server where nobody has a rating.
"""

from bisect import bisect_left
from collections.abc import Mapping
from math import exp, log

from msgspec import Struct

from engine.race.settings import LEAST_GOAL

# These and `_SHARES` are geometric means over 80 deals.
BOT_PACES = {1: 880_000, 2: 585_000, 3: 403_000, 4: 267_000, 5: 177_000}
_NEWCOMERS_LEVEL = 2
NEWCOMERS_MOVES = 215
# How much of its weight the past keeps at each new race. People change, and bots don't.
MEMORY, BOTS_MEMORY = 0.7, 0.95
# `BOT_PACES` count for this many whole games.
_WEIGHT_OF_BOT_PACES = 3
# Cards home, and the share of a whole game's time that bots take to get there.
_SHARES = ((1, 0), (4, 0.028), (10, 0.11), (26, 0.34), (40, 0.5), (52, 0.64), (78, 0.87), (104, 1))
# Paces closer than this can't be told apart after a few races.
_ALIKE = 1.05


def share_of_game(home: int) -> float:
    """How much of a whole game's time it takes to bring this many cards home.

    A few lie ready at the start, and the last ones fall quickly.
    """
    above = max(1, bisect_left(_SHARES, (home,)))
    (low, low_share), (high, high_share) = _SHARES[above - 1 : above + 1]
    return low_share + (high_share - low_share) * (home - low) / (high - low)


class Pace(Struct, array_like=True, frozen=True):
    """A geometric mean, in which later and longer races have more `weight`."""

    game: float = BOT_PACES[_NEWCOMERS_LEVEL]
    weight: float = 0

    def after(self, home: int, spent: int, memory: float = MEMORY) -> "Pace":
        """With one more race. One without a card brought home tells nothing."""
        if home <= 1:
            return self
        share, past = share_of_game(home), self.weight * memory
        latest = max(1, spent) / share
        return Pace(
            exp((past * log(self.game) + share * log(latest)) / (past + share)), past + share
        )


def first_pace(level: int) -> Pace:
    """That of a level of bot that has not raced on this server yet."""
    return Pace(BOT_PACES[level], _WEIGHT_OF_BOT_PACES)


def even_goals(paces: Mapping[str, Pace], goal: int) -> dict[str, int]:
    """Goals that all should reach at about the same time. The fastest keeps the race's `goal`."""
    fastest = min((pace.game for pace in paces.values()), default=1)
    shares = [_share_with_luck(home) for home in range(1, goal + 1)]

    def goal_at(pace: Pace) -> int:
        if pace.game < _ALIKE * fastest:
            return goal
        share = shares[-1] * fastest / pace.game
        above = max(1, bisect_left(shares, share))
        is_nearer_below = share - shares[above - 1] < shares[above] - share
        return max(LEAST_GOAL, above + 1 - is_nearer_below)

    return {player: goal_at(pace) for player, pace in paces.items()}


def _share_with_luck(home: int) -> float:
    """Luck sways a short race most, and a lucky time is what wins in a field."""
    return share_of_game(home) * exp(-0.5 / home**0.75)


def strength(pace: Pace, level: int | None = None) -> float:
    """Higher is faster, and twice as fast is always the same step. A server's bot has a `level`."""
    return -log(BOT_PACES[level] if level else pace.game)


def nearest_bot_level(pace: Pace) -> int:
    return min(BOT_PACES, key=lambda level: abs(strength(pace, level) - strength(pace)))
