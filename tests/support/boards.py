"""Boards for tests: laid out by hand, or reached by play."""

from random import Random

from engine.game import DRAW, Board, Move
from engine.game.moves import CELLS, FOUNDATIONS, PILES, TABLEAU


def moves(text):
    return [Move.parse(move) for move in text.split()]


def laid_out(base="7", stock=0, **places):
    """A board with only these cards on it, bottom first: `laid_out(t1="9C 8H", w="2S")`."""
    piles = tuple(tuple(places.get(place, "").split()) for place in PILES)
    home = sum(len(places.get(place, "").split()) for place in FOUNDATIONS)
    return Board(base, piles, stock, home)


def careless_line(dealt):
    """Fill the cells, draw the whole stock, then play on without thought until nothing is left."""
    line = [*map(Move, TABLEAU, CELLS), *[DRAW] * dealt.board.stock]
    board = dealt.play_all(dealt.board, line)
    seen = {board}
    while True:
        fresh = (
            move
            for move in board.legal_moves()
            if move.source not in (*CELLS, *FOUNDATIONS) and board.play(move) not in seen
        )
        if (move := next(fresh, None)) is None:
            return line
        line.append(move)
        board = board.play(move)
        seen.add(board)


def with_stock_shuffled(dealt, drawn, key):
    """The same deal for the first `drawn` draws, and another after them."""
    rest = list(dealt.stock[drawn:])
    Random(key).shuffle(rest)
    return dealt._replace(stock=(*dealt.stock[:drawn], *rest))
