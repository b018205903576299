"""Divides a field into the heats of one round."""

from collections.abc import Sequence
from typing import NamedTuple


class Group(NamedTuple):
    """The players of a heat, best seed first, and how many go through. One alone has a bye."""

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


def rounds_needed(players: int, heat_size: int, advance: int) -> int:
    """How many rounds a field of this size takes if nobody forfeits."""
    rounds = 0
    while players > 1:
        players = sum(group.advance for group in draw([""] * players, heat_size, advance))
        rounds += 1
    return rounds
