"""Advice from the face-up cards alone. Nothing here is ever given a stock."""

from collections.abc import Iterator
from itertools import islice
from operator import attrgetter

from engine.game import DRAW, FACE_DOWN, Board, Move
from engine.game.moves import WASTE
from engine.solver.costs import BLIND, EAGER, Costs
from engine.solver.search import Node, best_first
from engine.solver.space import position_of

HINT_NODES = 400
_ENDGAME_FACTOR = 8


def hint_line(board: Board, *, limit: int = HINT_NODES) -> tuple[Move, ...]:
    """A plan that ends with a draw or a move home, or no moves if none is found.

    No plan takes a card off a foundation or passes a position twice, so plan after plan can
    never return to a position.
    """
    if board.won or FACE_DOWN in board.pile(WASTE):
        return ()
    if board.stock:
        best = min(_look_ahead(board, BLIND, limit), key=_cost_with_moves)
        return (*best.line(), DRAW)
    # With the stock gone all is known: look for the whole way to a win before settling for less.
    gains: list[Node] = []
    for costs in (BLIND, EAGER):
        nodes = _look_ahead(board, costs, limit * _ENDGAME_FACTOR)
        gains = [node for node in nodes if node.went_home] or gains
        if gains and gains[-1].cost == 0:
            break
    return min(gains, key=attrgetter("cost")).line() if gains else ()


def _look_ahead(board: Board, costs: Costs, limit: int) -> Iterator[Node]:
    for node in islice(best_first(position_of(board, costs), costs.move), limit):
        yield node
        if node.cost == 0:
            return


def _cost_with_moves(node: Node) -> int:
    return node.cost + node.depth * BLIND.move


class Hints:
    """Gives one move at a time, and keeps to its plan for as long as the player does."""

    def __init__(self) -> None:
        self._plan: dict[Board, Move] = {}

    def next(self, board: Board) -> Move | None:
        if board not in self._plan:
            self._plan, reached = {}, board
            for move in hint_line(board):
                self._plan[reached] = move
                reached = reached.play(move)
        return self._plan.get(board)
