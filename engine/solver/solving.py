"""Winning a deal with its stock in view."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from engine.game import CARDS_IN_GAME, Board, Deal, Move
from engine.solver.beam import beam
from engine.solver.costs import BLIND, EAGER, SHORT, Costs
from engine.solver.search import Node, best_first
from engine.solver.space import Position, cards_home, position_of

Outcome = Literal["won", "lost", "unknown"]
Progress = Callable[[int, int], None]

FIRST_WIN_NODES = 20_000
# The beam's width for a whole game. With fewer cards to go it is wider, for about the same work.
_NARROWEST_BEAM, _WIDEST_BEAM = 6, 24
# About one whole game in 300 defeats the beam. One that is this many times as wide then tries.
_SECOND_TRY = 4
# A beam that has gone this deep is lost in moves that gain nothing.
_BEAM_DEPTH = 110
_REPORT_EVERY = 100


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
    start = start or deal.board
    width = min(_WIDEST_BEAM, _NARROWEST_BEAM * CARDS_IN_GAME // max(1, goal - start.home))
    # Each doubling of effort adds a wider beam to the same narrower ones.
    wider = [width << step for step in range(1, effort.bit_length())]
    shortening, limit = sum(wider) * _BEAM_DEPTH, effort * FIRST_WIN_NODES
    total = (1 + _SECOND_TRY) * width * _BEAM_DEPTH + limit + shortening
    attempt = _Attempt(deal, start, goal, total, progress)
    best = attempt.find_short(width)
    if best.outcome != "won":
        best = attempt.find_short(width * _SECOND_TRY)
    if best.outcome != "won":
        best = attempt.find_any(limit)
    if best.outcome != "lost":
        attempt.total = attempt.nodes + shortening
        for found in map(attempt.find_short, wider):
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
        for step in islice(beam(self._position(SHORT), width, self.goal), width * _BEAM_DEPTH):
            self._count_node()
            if step.home >= self.goal:
                return self._replayed(step.line(self.goal))
        return Solution("unknown", (), self.nodes)

    def _position(self, costs: Costs) -> Position:
        stock = self.deal.stock
        return position_of(self.start, costs, stock[len(stock) - self.start.stock :])

    def _follow(self, search: Iterator[Node], limit: int, complete: bool = False) -> Solution:
        for node in islice(search, limit):
            self._count_node()
            if (node.went_home or not node.depth) and cards_home(node.position) >= self.goal:
                return self._replayed(node.line())
        proven = complete and next(search, None) is None
        return Solution("lost" if proven else "unknown", (), self.nodes)

    def _count_node(self) -> None:
        self.nodes += 1
        if self.progress and self.nodes % _REPORT_EVERY == 0:
            self.progress(self.nodes, self.total)

    def _replayed(self, moves: tuple[Move, ...]) -> Solution:
        if self.deal.play_all(self.start, moves).home < self.goal:
            raise RuntimeError("the solver found a line that does not win")
        return Solution("won", moves, self.nodes)
