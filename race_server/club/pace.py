"""A player's recent pace: the milliseconds that a whole game would take them.

It comes from races of any goal, friendly or ranked, finished or not. So teams, seeds and bots can
be matched on a server where nobody has a rating.
"""

from math import exp, log

from msgspec import Struct

from engine.game import CARDS_IN_GAME

# The medians of 24 deals for each level.
BOT_PACES = {1: 820_000, 2: 560_000, 3: 410_000, 4: 270_000, 5: 165_000}
_NEWCOMERS_LEVEL = 2
# How much of its weight the past keeps at each new race.
_MEMORY = 0.7


def share_of_game(home: int) -> float:
    """How much of a whole game's time it takes to bring this many cards home.

    The first cards are the slowest: bots reach 26 after a third of the time, and 52 after two.
    """
    return float(1 - ((CARDS_IN_GAME - home) / (CARDS_IN_GAME - 1)) ** 1.5)


class Pace(Struct, array_like=True, frozen=True):
    """A geometric mean, in which later and longer races have more `weight`."""

    game: float = BOT_PACES[_NEWCOMERS_LEVEL]
    weight: float = 0

    def after(self, home: int, milliseconds: int) -> "Pace":
        """With one more race. One without a card brought home tells nothing."""
        if home <= 1:
            return self
        share, past = share_of_game(home), self.weight * _MEMORY
        latest = max(1, milliseconds) / share
        return Pace(
            exp((past * log(self.game) + share * log(latest)) / (past + share)), past + share
        )


def strength(pace: Pace, level: int | None = None) -> float:
    """Higher is faster, and twice as fast is always the same step. A server's bot has a `level`."""
    return -log(BOT_PACES[level] if level else pace.game)


def nearest_bot_level(pace: Pace) -> int:
    return min(BOT_PACES, key=lambda level: abs(strength(pace, level) - strength(pace)))
