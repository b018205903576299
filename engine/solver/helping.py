"""Help for those who play on after a race has its winner. Unlike hints alone, it sees the stock.

The way back is found by bisecting the player's gestures with `first_win`. A hint is the usual plan
if a win follows it, and otherwise the solver's own line up to its first draw.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from engine.game import DRAW, Board, Deal, Move
from engine.race.actions import Gesture
from engine.solver.hints import hint_line
from engine.solver.rescue import PROBE_NODES
from engine.solver.solving import Solution, first_win


def gestures_back(deal: Deal, gestures: Sequence[Gesture], goal: int) -> int | None:
    """How many gestures to take back to reach the last position that the solver wins.

    It is 0 if the present one is won, and None if not even the opening is.
    """
    latest_first = list(accumulate(gestures, deal.play_all, initial=deal.board))[::-1]

    def is_won(board: Board) -> bool:
        return _search(deal, board, goal).outcome == "won"

    if is_won(latest_first[0]):
        return 0
    back = bisect_left(latest_first, True, lo=1, key=is_won)
    return back if back < len(latest_first) else None


def safe_line(deal: Deal, board: Board, goal: int) -> tuple[Move, ...] | None:
    """A hint after which the game can still be won, or None if the solver finds no win.

    The usual hint can lose a game that was only just winnable, as one is after going back.
    """
    plan = hint_line(board)
    if plan and _search(deal, deal.play_all(board, plan), goal).outcome == "won":
        return plan
    found = _search(deal, board, goal)
    if found.outcome != "won":
        return None
    return found.moves[: found.moves.index(DRAW) + 1] if DRAW in found.moves else found.moves


def _search(deal: Deal, board: Board, goal: int) -> Solution:
    return first_win(deal, start=board, goal=goal, limit=PROBE_NODES)
