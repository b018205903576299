"""A first strategy: send a card home if one can go, else uncover one that could, else draw."""

from engine import DRAW, Board, Move


def choose(board: Board) -> Move | None:
    moves = [move for move in board.legal_moves() if move.source[0] in "tcw"]
    for move in moves:
        if move.target.startswith("f"):
            return move
    for move in moves:
        after = board.play(move)
        if any(place.startswith("f") for place in after.targets(move.source)):
            return move
    return DRAW if board.stock else None
