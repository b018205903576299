"""Winning a deal with its stock in view."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from engine.game import Board, Deal, Move
from engine.solver.costs import QUICK, SHORT, Costs
from engine.solver.search import Node, beam, best_first
from engine.solver.space import Position, position_of

Outcome = Literal["won", "lost", "unknown"]
Progress = Callable[[int, int], None]

FIRST_WIN_NODES = 20_000
NODES_PER_EFFORT = 12_000
_LONGEST_BEAM = 200
_REPORT_EVERY = 500


class Solution(NamedTuple):
    """`won` comes with its moves, `lost` is proven, and `unknown` ran out of nodes."""

    outcome: Outcome
    moves: tuple[Move, ...]
    nodes: int


def first_win(deal: Deal, *, start: Board | None = None, limit: int = FIRST_WIN_NODES) -> Solution:
    """The first winning line found within `limit` nodes, however long it is."""
    return _Attempt(deal, start, limit).find_any(limit)


def solve(
    deal: Deal, *, start: Board | None = None, effort: int = 1, progress: Progress | None = None
) -> Solution:
    """A short winning line from `start`, or from the opening. Time grows in step with `effort`."""
    if effort < 1:
        raise ValueError(f"effort must be 1 or more, not {effort}")
    total = effort * (FIRST_WIN_NODES + NODES_PER_EFFORT)
    attempt = _Attempt(deal, start, total, progress)
    best = attempt.find_short(effort * NODES_PER_EFFORT)
    if best.outcome != "won":
        best = attempt.find_any(effort * FIRST_WIN_NODES)
    if progress:
        progress(total, total)
    return best


class _Attempt:
    """Searches from one board that share a count of nodes."""

    def __init__(
        self, deal: Deal, start: Board | None, total: int, progress: Progress | None = None
    ) -> None:
        self._deal, self._board = deal, start or deal.board
        self._nodes, self._total, self._progress = 0, total, progress

    def find_any(self, limit: int) -> Solution:
        end = self._nodes + limit
        found = self._follow(best_first(self._position(QUICK), QUICK.move), limit // 2)
        if found.outcome == "won":
            return found
        everything = best_first(self._position(QUICK), QUICK.move, take_backs=True)
        return self._follow(everything, end - self._nodes, complete=True)

    def find_short(self, limit: int) -> Solution:
        return self._follow(beam(self._position(SHORT), limit // _LONGEST_BEAM), limit)

    def _position(self, costs: Costs) -> Position:
        stock = self._deal.stock
        return position_of(self._board, costs, stock[len(stock) - self._board.stock :])

    def _follow(self, search: Iterator[Node], limit: int, complete: bool = False) -> Solution:
        for node in islice(search, limit):
            self._nodes += 1
            if self._progress and self._nodes % _REPORT_EVERY == 0:
                self._progress(self._nodes, self._total)
            if node.cost == 0:
                return self._replayed(node.line())
        proven = complete and next(search, None) is None
        return Solution("lost" if proven else "unknown", (), self._nodes)

    def _replayed(self, moves: tuple[Move, ...]) -> Solution:
        if not self._deal.play_all(self._board, moves).won:
            raise RuntimeError("the solver found a line that does not win")
        return Solution("won", moves, self._nodes)
