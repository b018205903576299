"""Winning a deal with its stock in view."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from engine.game import CARDS_IN_GAME, Board, Deal, Move
from engine.solver.costs import BLIND, EAGER, SHORT, Costs
from engine.solver.search import Node, beam, best_first
from engine.solver.space import Position, cards_home, position_of

Outcome = Literal["won", "lost", "unknown"]
Progress = Callable[[int, int], None]

FIRST_WIN_NODES = 20_000
BEAM_WIDTH = 40
# A beam that has gone this deep is lost in moves that gain nothing.
_BEAM_DEPTH = 200
_REPORT_EVERY = 500


class Solution(NamedTuple):
    """`won` comes with its moves, `lost` is proven, and `unknown` ran out of nodes."""

    outcome: Outcome
    moves: tuple[Move, ...]
    nodes: int


def first_win(
    deal: Deal,
    *,
    start: Board | None = None,
    goal: int = CARDS_IN_GAME,
    limit: int = FIRST_WIN_NODES,
) -> Solution:
    """The first line to `goal` cards home that is found within `limit` nodes, however long."""
    return _Attempt(deal, start or deal.board, goal, limit).find_any(limit)


def solve(
    deal: Deal,
    *,
    start: Board | None = None,
    goal: int = CARDS_IN_GAME,
    effort: int = 1,
    progress: Progress | None = None,
) -> Solution:
    """A short line to `goal` cards home, from `start` or else from the opening.

    Time grows in step with `effort`, and more effort never gives a longer line. `progress` is
    told the nodes done and their total, which shrinks once a first win is found.
    """
    if effort < 1:
        raise ValueError(f"effort must be 1 or more, not {effort}")
    # Each doubling of effort adds a wider beam to the same narrower ones.
    widths = [BEAM_WIDTH << step for step in range(effort.bit_length())]
    shortening = sum(widths) * _BEAM_DEPTH
    limit = effort * FIRST_WIN_NODES
    attempt = _Attempt(deal, start or deal.board, goal, limit + shortening, progress)
    best = attempt.find_any(limit)
    if best.outcome != "lost":
        attempt.total = attempt.nodes + shortening
        for width in widths:
            found = attempt.find_short(width)
            if found.outcome == "won" and (not best.moves or len(found.moves) < len(best.moves)):
                best = found
    if progress:
        progress(attempt.total, attempt.total)
    return best._replace(nodes=attempt.nodes)


@dataclass
class _Attempt:
    """Searches from one board that share a count of nodes."""

    deal: Deal
    start: Board
    goal: int
    total: int
    progress: Progress | None = None
    nodes: int = 0

    def find_any(self, limit: int) -> Solution:
        """Two short searches in different styles, then one that leaves nothing out."""
        end = self.nodes + limit
        # Capped, so that a higher limit finds the same line as a lower one, not a longer one.
        short = min(limit, FIRST_WIN_NODES) // 4
        for costs in (EAGER, BLIND._replace(move=EAGER.move)):
            found = self._follow(best_first(self._position(costs), costs.move), short)
            if found.outcome == "won":
                return found
        everything = best_first(self._position(EAGER), EAGER.move, take_backs=True)
        return self._follow(everything, end - self.nodes, complete=True)

    def find_short(self, width: int) -> Solution:
        return self._follow(beam(self._position(SHORT), width), width * _BEAM_DEPTH)

    def _position(self, costs: Costs) -> Position:
        stock = self.deal.stock
        return position_of(self.start, costs, stock[len(stock) - self.start.stock :])

    def _follow(self, search: Iterator[Node], limit: int, complete: bool = False) -> Solution:
        for node in islice(search, limit):
            self.nodes += 1
            if self.progress and self.nodes % _REPORT_EVERY == 0:
                self.progress(self.nodes, self.total)
            if (node.went_home or not node.depth) and cards_home(node.position) >= self.goal:
                return self._replayed(node.line())
        proven = complete and next(search, None) is None
        return Solution("lost" if proven else "unknown", (), self.nodes)

    def _replayed(self, moves: tuple[Move, ...]) -> Solution:
        if self.deal.play_all(self.start, moves).home < self.goal:
            raise RuntimeError("the solver found a line that does not win")
        return Solution("won", moves, self.nodes)
