"""Ranks the players of a race, while it runs and at its end, and gives their split times.

Revision 1 gave each player a place of their own, and ranked a removed player like any other.
"""

from engine.race.events import Ended, Finished, Reason, Standing, TeamStanding
from engine.race.scoring.team_score import Contribution, scored
from engine.race.state import Race, Seat

SPLIT_MARKS = (26, 52, 78)


def ranked(race: Race) -> list[Seat]:
    """The seats, best first: finishers in order, then by cards home and who got there first.

    Those whom the host removed come last.
    """
    order = sorted(race.seats.values(), key=_rank)
    if race.table.banned and race.table.revision > 1:
        order.sort(key=lambda seat: seat.removed)
    return order


def placed(race: Race) -> list[tuple[int, Seat]]:
    """The ranked seats with their places. Once the race is over, equal results share one."""
    return _final_places(race) if race.table.finish else list(enumerate(ranked(race), 1))


def team_standings(race: Race) -> tuple[TeamStanding, ...]:
    """How the teams stand, while the race runs and at its end. Empty in a race without teams."""
    teams = race.table.teams
    if not teams:
        return ()
    left_out = uncounted(race)
    return scored(
        [
            Contribution(teams[seat.who.player], place, seat.run.board.home)
            for place, seat in _final_places(race)
            if seat.who.player not in left_out
        ]
    )


def uncounted(race: Race) -> set[str]:
    """The players who don't count for their teams.

    Those are the removed, and those who joined after the start, unless their team has nobody
    else. So walking in late sinks no team.
    """
    teams, late, seats = race.table.teams, race.table.joined_late, race.seats.values()
    if not teams:
        return set()
    started = {teams[x.who.player] for x in seats if not (x.removed or x.number in late)}
    return {
        x.who.player
        for x in seats
        if x.removed or (x.number in late and teams[x.who.player] in started)
    }


def ended(seat: Seat, reason: Reason | None) -> Ended | None:
    """How a player's race ended, or None while it runs. `reason` is why the match ended."""
    if seat.removed:
        return "removed"
    if seat.status == "finished" or seat.status == "resigned":
        return seat.status
    if reason is None:
        return None
    return "stopped" if reason in ("host", "idle") else "timed_out"


def finish(race: Race, at: int, reason: Reason, by: str | None = None) -> Finished:
    """The event that ends the match now, for those who are still racing too."""
    standings = (
        Standing(
            seat.who.player,
            seat.who.name,
            "timed_out" if seat.status == "racing" else seat.status,
            place,
            seat.run.board.home,
            seat.run.moves,
            seat.time,
            ended(seat, reason) if race.table.revision > 1 else None,
            race.table.teams.get(seat.who.player),
        )
        for place, seat in _final_places(race)
    )
    return Finished(at, reason, tuple(standings), team_standings(race), by)


def _rank(seat: Seat) -> tuple[bool, int, int, int]:
    home = seat.run.board.home
    elapsed, position = seat.firsts[home]
    if seat.status == "finished":
        return False, 0, elapsed, position
    return True, -home, elapsed, position


def _final_places(race: Race) -> list[tuple[int, Seat]]:
    order = list(enumerate(ranked(race), 1))
    if race.table.revision == 1:
        return order
    # Results are equal if only their positions in the log tell them apart.
    places: dict[object, int] = {}
    return [(places.setdefault((seat.removed, _rank(seat)[:-1]), n), seat) for n, seat in order]


def split_marks(goal: int) -> tuple[int, ...]:
    """The counts of cards home at which a race to `goal` is timed."""
    return tuple(mark for mark in SPLIT_MARKS if mark <= goal)


def splits(seat: Seat, goal: int) -> tuple[int, ...]:
    """Milliseconds from the start to each mark that the seat has reached. An undo changes none."""
    return tuple(seat.firsts[mark][0] for mark in split_marks(goal) if mark < len(seat.firsts))
