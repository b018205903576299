"""Ranks the players of a race, while it runs and at its end, and gives their split times.

Revision 1 gave each player a place of their own, and ranked a removed player like any other.
"""

from collections.abc import Callable
from math import ceil

from engine.outcome import with_places
from engine.race.events import Ended, Finished, Reason, Standing, TeamStanding
from engine.race.scoring.team_score import Contribution, scored
from engine.race.settings import LEAST_GOAL
from engine.race.state import Race, Seat

SPLIT_MARKS = (26, 52, 78)

# Least is best: whether unfinished, minus the share, moves, milliseconds, and position in the log.
Rank = tuple[bool, float, int, int, int]


def ranked(race: Race) -> list[Seat]:
    """The seats, best first: finishers, then the rest by the share of their goal.

    Within either, the least time with its penalty is ahead, or else the fewest moves and then the
    least time. Those whom the host removed come last.
    """
    order = sorted(race.seats.values(), key=ranking(race))
    if race.info.banned and race.info.revision > 1:
        order.sort(key=lambda seat: seat.removed)
    return order


def placed(race: Race) -> list[tuple[int, Seat]]:
    """The ranked seats with their places. Once the race is over, equal results share one."""
    return _final_places(race) if race.info.finish else list(enumerate(ranked(race), 1))


def team_standings(race: Race) -> tuple[TeamStanding, ...]:
    """How the teams stand, while the race runs and at its end. Empty in a race without teams."""
    teams = race.info.teams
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
    teams, late, seats = race.info.teams, race.info.joined_late, race.seats.values()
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
            ended(seat, reason) if race.info.revision > 1 else None,
            race.info.teams.get(seat.who.player),
            seat.goal if is_handicapped(race, seat) else None,
            seat.penalty,
        )
        for place, seat in _final_places(race)
    )
    return Finished(at, reason, tuple(standings), team_standings(race), by)


def is_handicapped(race: Race, seat: Seat) -> bool:
    return seat.goal != race.info.settings.goal


def ranking(race: Race) -> Callable[[Seat], Rank]:
    """The key by which this race's seats are sorted."""
    by_moves = race.info.settings.rank_by == "moves"

    def rank(seat: Seat) -> Rank:
        # The moves that it took to get this far, so that trying on in vain costs no place.
        elapsed, position, moves = seat.firsts[seat.run.board.home]
        finished = seat.status == "finished"
        share = 1 if finished else seat.share
        return not finished, -share, moves * by_moves, elapsed + seat.penalty, position

    return rank


def _final_places(race: Race) -> list[tuple[int, Seat]]:
    if race.info.revision == 1:
        return list(enumerate(ranked(race), 1))
    # Results are equal if only their positions in the log tell them apart.
    rank = ranking(race)
    return with_places(ranked(race), lambda seat: (seat.removed, rank(seat)[:-1]))


def split_marks(goal: int) -> tuple[int, ...]:
    """The counts of cards home at which a race to `goal` is timed."""
    return tuple(mark for mark in SPLIT_MARKS if mark <= goal)


def own_marks(own_goal: int, goal: int) -> tuple[int, ...]:
    """The marks of a race to `goal`, as the same shares of a player's own."""
    return tuple(max(LEAST_GOAL, ceil(mark * own_goal / goal)) for mark in split_marks(goal))


def splits(seat: Seat, goal: int) -> tuple[int, ...]:
    """Milliseconds from the start to each mark that the seat has reached. An undo changes none.

    `goal` is the race's.
    """
    marks = own_marks(seat.goal, goal)
    return tuple(seat.firsts[mark][0] for mark in marks if mark < len(seat.firsts))
