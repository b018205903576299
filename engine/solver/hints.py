"""Advice from the face-up cards alone. Nothing here is ever given a stock."""

from itertools import islice

from engine.game import DRAW, FACE_DOWN, Board, Move
from engine.game.moves import WASTE
from engine.solver.costs import QUICK
from engine.solver.search import best_first
from engine.solver.space import position_of

HINT_NODES = 600
# With the stock gone all is known, and one long search can see the game to its end.
_ENDGAME_FACTOR = 8


def hint_line(board: Board, *, limit: int = HINT_NODES) -> tuple[Move, ...]:
    """A plan that ends with a draw or a move home, or no moves if none is found.

    No plan takes a card off a foundation or passes a position twice, so plan after plan can
    never return to a position.
    """
    if board.won or FACE_DOWN in board.pile(WASTE):
        return ()
    search = best_first(position_of(board, QUICK), QUICK.move)
    best, best_score = None, 0
    for node in islice(search, limit if board.stock else limit * _ENDGAME_FACTOR):
        score = node.cost + node.depth * QUICK.move
        if (board.stock or node.went_home) and (best is None or score < best_score):
            best, best_score = node, score
        if node.cost == 0:
            break
    moves = best.line() if best else ()
    return (*moves, DRAW) if board.stock else moves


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
