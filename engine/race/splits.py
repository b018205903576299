"""Splits: how long a player took to bring each quarter of the cards home."""

from engine.race.state import Seat

SPLIT_MARKS = (26, 52, 78)


def split_marks(goal: int) -> tuple[int, ...]:
    """The counts of cards home at which a race to `goal` is timed."""
    return tuple(mark for mark in SPLIT_MARKS if mark <= goal)


def splits(seat: Seat, goal: int) -> tuple[int, ...]:
    """Milliseconds from the start to each mark that the seat has reached. An undo changes none."""
    return tuple(seat.firsts[mark][0] for mark in split_marks(goal) if mark < len(seat.firsts))
