"""The key of each place, in the terminal's own set of keys or the browser's."""

from collections.abc import Mapping
from typing import NamedTuple

from clients.cli.profile.preferences import recall
from engine.game import DRAW, Board, Move
from engine.game.cards import card_name
from engine.game.moves import CELLS, FOUNDATIONS, STOCK, TABLEAU, WASTE

# Letters run in order, so they are easy to find on any keyboard. Boards bind these keys.
KEY_OF = {
    **dict(zip(TABLEAU, "abcdefghijklmnop", strict=True)),
    STOCK: "s",
    WASTE: "v",
    **dict(zip(CELLS, "wxyz", strict=True)),
    **dict(zip(FOUNDATIONS, "12345678", strict=True)),
}

_PLACE_NAMES = {"t": "pile", "c": "cell", "f": "foundation"}


class KeySet(NamedTuple):
    """The keys that a player presses. `bound` gives the bound key that each one stands for."""

    places: Mapping[str, str]
    bound: Mapping[str, str]

    def shown(self, bound_key: str) -> str:
        """What to press for a bound key."""
        return next((own for own, key in self.bound.items() if key == bound_key), bound_key)

    def describe(self, board: Board, move: Move) -> str:
        """`7 of clubs to pile d`."""
        card = board.top(move.source)
        if move == DRAW or card is None:
            return "draw a card"
        return f"{card_name(card)} to {_PLACE_NAMES[move.target[0]]} {self.places[move.target]}"


def _browser_keys() -> KeySet:
    piles = (*TABLEAU, WASTE, *CELLS)
    places = dict(zip((*piles, *FOUNDATIONS), "qwertyuiasdfghjkx1234567890-=", strict=True))
    shifted = dict(zip(piles, "QWERTYUIASDFGHJKX!@#$", strict=True))
    commands = {"z": "u", "v": "enter", "b": "enter", "c": "f2", "n": "t"}
    # The piles and cells have taken these commands' own keys.
    displaced = {"l": "q", "o": "r", "p": "!", "m": "@"}
    bound = {
        **{key: KEY_OF[place] for place, key in places.items()},
        **{key: KEY_OF[place].upper() for place, key in shifted.items()},
        **commands,
        **displaced,
    }
    return KeySet({**KEY_OF, **places}, bound)


LETTERS = KeySet(KEY_OF, {})
BROWSER = _browser_keys()


def chosen_keys() -> KeySet:
    return BROWSER if recall("keys") == "browser" else LETTERS
