"""From a seed to the cards, in a way that any language can repeat."""

import hashlib
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from engine.game.board import STOCK_SIZE, Board, Pile
from engine.game.cards import CARDS_IN_GAME, DECK, SUITS, Card
from engine.game.errors import NotationError
from engine.game.moves import DRAW, Move

RULES_VERSION = 1


class Deal(NamedTuple):
    """The opening board and the secret part of a game: the stock, in drawing order."""

    seed: str
    board: Board
    stock: tuple[Card, ...]

    def play(self, board: Board, move: Move) -> Board:
        """The board after a move, with the right card turned by a draw."""
        if move == DRAW and board.stock:
            return board.play(move, self.stock[STOCK_SIZE - board.stock])
        return board.play(move)

    def play_all(self, board: Board, moves: Iterable[Move]) -> Board:
        for move in moves:
            board = self.play(board, move)
        return board


def normalise_seed(seed: str) -> str:
    normal = unicodedata.normalize("NFC", seed.strip().lower())
    if not normal:
        raise NotationError("the seed is empty")
    if any(unicodedata.category(character) == "Cs" for character in normal):
        raise NotationError("the seed is not valid Unicode text")
    return normal


def commitment(seed: str) -> str:
    """What is published before a race, so that the seed can be checked after it."""
    return hashlib.sha256(normalise_seed(seed).encode()).hexdigest()


def deal(seed: str) -> Deal:
    seed = normalise_seed(seed)
    order = sorted(
        range(CARDS_IN_GAME),
        key=lambda number: hashlib.sha256(
            f"skippy/{RULES_VERSION}/{seed}/{number}".encode()
        ).digest(),
    )
    first, *rest = (DECK[number % len(DECK)] for number in order)
    tableau = [tuple(rest[column:64:16]) for column in range(16)]
    cells: list[Pile] = [()] * 4
    foundations: list[Pile] = [()] * 8
    foundations[2 * SUITS.index(first[1])] = (first,)
    board = Board(first[0], (*tableau, *cells, *foundations, ()), STOCK_SIZE, home=1)
    return Deal(seed, board, tuple(rest[64:]))
