"""Players' own goals: how they follow the settings, and when a race needed them."""

from bisect import bisect_right
from collections.abc import Mapping
from operator import itemgetter

from engine.game import CARDS_IN_GAME
from engine.race.scoring.standings import ranked
from engine.race.scoring.worth import is_decided
from engine.race.settings import LEAST_GOAL, Settings
from engine.race.state import Race, Seat, share_of

# A race is lopsided if someone had less than this much of the winner's share at that point.
_LOPSIDED = 0.6


def with_goals(race: Race, goals: Mapping[str, int]) -> Race:
    """The lobby with these handicaps in place of its own, and each seat's terms to match."""
    info = race.info._replace(goals=goals, evened=race.info.evened and bool(goals))
    seats = {
        number: seat._replace(
            goal=info.goal_of(seat.who.player), free_moves=info.free_moves_of(seat.who.player)
        )
        for number, seat in race.seats.items()
    }
    return race._replace(info=info, seats=seats)


def carried_over(
    goals: Mapping[str, int], before: Settings, after: Settings, *, evened: bool
) -> dict[str, int]:
    """The handicaps that hold after a change of settings.

    Evened goals keep their proportion to the race's goal, but say nothing of another way to win.
    A goal that the host chose stays, unless it would turn from a help to a burden or back.
    """
    if after.ranked or (evened and after.rank_by != before.rank_by):
        return {}
    if after.goal == before.goal:
        return dict(goals)
    if not evened:
        return {x: own for x, own in goals.items() if (own - before.goal) * (own - after.goal) > 0}
    return {
        player: min(CARDS_IN_GAME, max(LEAST_GOAL, round(own * after.goal / before.goal)))
        for player, own in goals.items()
    }


def was_lopsided(race: Race) -> bool:
    """Whether a finished friendly race left far behind someone who played it from the start."""
    info = race.info
    if info.settings.ranked or not is_decided(race):
        return False
    played = [
        seat
        for seat in ranked(race)
        if seat.run.n
        and not (seat.removed or seat.who.kind == "ghost" or seat.number in info.joined_late)
    ]
    if len(played) < 2:
        return False
    # In `Firsts`, the moves or the time. A race for the fewest moves has no penalties.
    best, column = played[0], 2 if info.settings.rank_by == "moves" else 0
    spent = best.firsts[best.run.board.home][column] + best.penalty

    def share_by_then(seat: Seat) -> float:
        counts_reached = bisect_right(seat.firsts, spent - seat.penalty, key=itemgetter(column))
        return share_of(counts_reached - 1, seat.goal)

    return min(map(share_by_then, played[1:])) < _LOPSIDED * best.share
