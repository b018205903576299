"""Divides a field into the heats of one round."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple


class Group(NamedTuple):
    """The players of a heat, best seed first, and how many go through.

    One alone has a bye, unless it is the final.
    """

    players: tuple[str, ...]
    advance: int


def draw(field: Sequence[str], heat_size: int, advance: int) -> tuple[Group, ...]:
    """Divide two or more players, given in order of seed, into heats. Someone always goes out."""
    if len(field) <= heat_size:
        return (Group(tuple(field), 1),)
    # A knockout has all its byes at once, so that no player gets one round after round.
    count = (
        1 << (len(field) - 1).bit_length() - 1 if heat_size == 2 else -(-len(field) // heat_size)
    )
    heats: list[list[str]] = [[] for _ in range(count)]
    for rank, player in enumerate(field):
        lap, position = divmod(rank, count)
        heats[-1 - position if lap % 2 else position].append(player)
    return tuple(Group(tuple(heat), max(1, min(advance, len(heat) - 1))) for heat in heats)


@lru_cache(maxsize=256)
def heat_counts(players: int, heat_size: int, advance: int) -> tuple[int, ...]:
    """How many heats and byes each round has, for a field of this size in which nobody forfeits."""
    counts = []
    while players > 1:
        groups = draw([""] * players, heat_size, advance)
        counts.append(len(groups))
        players = sum(group.advance for group in groups)
    return tuple(counts)
