"""Ranks games of one deal that were played at different times.

The daily deal, a challenge and a party's posted deal all go by this order.
"""

from typing import NamedTuple

from engine.race.events import Status
from engine.race.settings import RankBy
from engine.race.state import Seat, share_of
from engine.sentences import Sentence, say


class Figures(NamedTuple):
    """How one attempt went. `reached` is the milliseconds that it took to have `home` cards home.

    A party's log stores it, so a new field goes last and has a default.
    """

    status: Status
    home: int
    goal: int
    moves: int
    time: int | None
    reached: int
    penalty: int

    @staticmethod
    def of(seat: Seat) -> "Figures":
        run = seat.run
        progress = seat.status, run.board.home, seat.goal, run.moves
        return Figures(*progress, seat.time, run.reached, seat.penalty)

    def order(self, rank_by: RankBy) -> tuple[float, int, int]:
        """Least is best: the share of the goal that is left, and then time and moves."""
        left = 0 if self.home >= self.goal else 1 - share_of(self.home, self.goal)
        time = self.reached + self.penalty
        return (left, self.moves, time) if rank_by == "moves" else (left, time, self.moves)


def order_in_words(rank_by: RankBy, *, handicaps: bool = False) -> Sentence:
    if handicaps and rank_by == "moves":
        return say(
            "reason_order_by_share_and_moves",
            "The largest share of one's own goal comes first, then the fewest moves, then the "
            "least time. Equal results share a place.",
        )
    if handicaps:
        return say(
            "reason_order_by_share",
            "The largest share of one's own goal comes first, then the least time to get there, "
            "with any penalty, then the fewest moves. Equal results share a place.",
        )
    if rank_by == "moves":
        return say(
            "reason_order_by_moves",
            "Most cards home comes first, then the fewest moves, then the least time. "
            "Equal results share a place.",
        )
    return say(
        "reason_order_of_attempts",
        "Most cards home comes first, then the least time to get them there, with any penalty, "
        "then the fewest moves. Equal results share a place.",
    )
