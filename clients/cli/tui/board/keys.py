"""The key of each place. Letters run in order, so they are easy to find on any keyboard."""

from engine.game import DRAW, Board, Move
from engine.game.cards import card_name
from engine.game.moves import CELLS, FOUNDATIONS, STOCK, TABLEAU, WASTE

KEY_OF = {
    **dict(zip(TABLEAU, "abcdefghijklmnop", strict=True)),
    STOCK: "s",
    WASTE: "v",
    **dict(zip(CELLS, "wxyz", strict=True)),
    **dict(zip(FOUNDATIONS, "12345678", strict=True)),
}

_PLACE_NAMES = {"t": "pile", "c": "cell", "f": "foundation"}


def describe(board: Board, move: Move) -> str:
    """`7 of clubs to pile d`."""
    card = board.top(move.source)
    if move == DRAW or card is None:
        return "draw a card"
    return f"{card_name(card)} to {_PLACE_NAMES[move.target[0]]} {KEY_OF[move.target]}"
