"""Ranks the players of a race, while it runs and at its end."""

from engine.race.events import Finished, Reason, Standing
from engine.race.state import Race, Seat


def ranked(race: Race) -> list[Seat]:
    """The seats, best first: finishers in order, then by cards home and who got there first."""
    return sorted(race.seats.values(), key=_rank)


def _rank(seat: Seat) -> tuple[bool, int, int]:
    home = seat.run.board.home
    if seat.status == "finished":
        return False, 0, seat.firsts[home]
    return True, -home, seat.firsts[home]


def finish(race: Race, at: int, reason: Reason) -> Finished:
    """The event that ends the match now. Whoever is still racing has run out of time."""
    standings = (
        Standing(
            seat.who.player,
            seat.who.name,
            "timed_out" if seat.status == "racing" else seat.status,
            place,
            seat.run.board.home,
            seat.run.moves,
            seat.time,
        )
        for place, seat in enumerate(ranked(race), 1)
    )
    return Finished(at, reason, tuple(standings))
