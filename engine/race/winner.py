"""When a running race has its winner, which need not be the first to finish.

The grace period counts from then, so that finishing carelessly cuts nobody off.
"""

from collections.abc import Iterable

from engine.race.settings import milliseconds
from engine.race.state import MatchInfo, Race, Seat


def with_winner(race: Race) -> Race:
    """Update `won_at`, `moves_to_beat` and `ends_at`, once a player is done or can't win."""
    info, seats = race.info, race.seats.values()
    finishers = [seat for seat in seats if seat.status == "finished"]
    if info.phase != "racing" or not finishers:
        return race
    if info.settings.rank_by == "time":
        info = info._replace(won_at=min(_finish_counts_at(info, x) for x in finishers))
    elif info.won_at is None:
        best = min(seat.run.moves for seat in finishers)
        if any(seat.status == "racing" and least_moves(seat) < best for seat in seats):
            info = info._replace(moves_to_beat=best)
        else:
            info = info._replace(won_at=race.at, moves_to_beat=None)
    return race._replace(info=info._replace(ends_at=ends_at(info, finishers)))


def least_moves(seat: Seat) -> int:
    """No fewer moves can finish this game, even if an undo brings cards home again."""
    return seat.run.moves + seat.goal - (len(seat.firsts) - 1)


def time_runs_out_at(info: MatchInfo) -> int:
    """The time limit, or the moment at which the deal stops being a secret."""
    assert info.starts_at is not None
    limit = info.starts_at + milliseconds(info.settings.time_limit)
    return min(limit, info.policy.sealed_until or limit)


def ends_at(info: MatchInfo, seats: Iterable[Seat]) -> int:
    """The time limit, or the end of the grace that a person's finish begins."""
    limit = time_runs_out_at(info)
    if info.settings.grace is None or info.won_at is None:
        return limit
    people = (seat for seat in seats if seat.who.kind == "person" and seat.status == "finished")
    first = min((_finish_counts_at(info, seat) for seat in people), default=limit)
    return min(limit, max(first, info.won_at) + milliseconds(info.settings.grace))


def won_as_of(info: MatchInfo, seats: Iterable[Seat], moment: int) -> int | None:
    """`won_at` as it was known at an earlier moment, given the seats as they were then."""
    if info.settings.rank_by == "moves":
        return info.won_at if info.won_at is not None and info.won_at <= moment else None
    return min((_finish_counts_at(info, x) for x in seats if x.status == "finished"), default=None)


def _finish_counts_at(info: MatchInfo, seat: Seat) -> int:
    return (info.starts_at or 0) + (seat.time or 0) + seat.penalty
