"""Proving that a game has stalled, which it nearly always has before its last legal move."""

from collections import deque
from collections.abc import Hashable

from engine.game.board import Board
from engine.game.cards import FACE_DOWN
from engine.game.moves import WASTE

SEARCH_LIMIT = 1500


def is_stuck(board: Board, limit: int = SEARCH_LIMIT) -> bool:
    """True if the stock is empty and no reachable position has more cards home.

    Every legal move is tried, those off foundations too. Past `limit` positions nothing is proven,
    and the answer is False.
    """
    if board.stock or board.won or FACE_DOWN in board.pile(WASTE):
        return False
    seen = {_shape(board)}
    frontier = deque([board])
    while frontier:
        position = frontier.popleft()
        for move in position.legal_moves():
            reached = position.play(move)
            if reached.home > board.home:
                return False
            if (shape := _shape(reached)) not in seen:
                if len(seen) >= limit:
                    return False
                seen.add(shape)
                frontier.append(reached)
    return True


def _shape(board: Board) -> Hashable:
    """A position without the order of its piles, cells and twin foundations."""
    piles = board.piles
    return (*sorted(piles[:16]), *sorted(piles[16:20]), *sorted(piles[20:28]), piles[28])
