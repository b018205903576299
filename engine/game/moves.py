"""Places and moves, in the exact form that the log and the wire hold."""

from typing import NamedTuple

from engine.game.cards import SUITS
from engine.game.errors import NotationError

TABLEAU = tuple(f"t{number}" for number in range(1, 17))
CELLS = tuple(f"c{number}" for number in range(1, 5))
FOUNDATIONS = tuple(f"f{number}" for number in range(1, 9))
WASTE = "w"
STOCK = "s"

# The places whose cards lie face up, in the order of `Board.piles`.
PILES = (*TABLEAU, *CELLS, *FOUNDATIONS, WASTE)
PLACES = (*PILES, STOCK)

FOUNDATION_SUIT = {place: SUITS[index // 2] for index, place in enumerate(FOUNDATIONS)}


class Move(NamedTuple):
    """One card from one place to another: `t3-t7`. A draw is `s-w`."""

    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"

    @staticmethod
    def parse(text: str) -> "Move":
        """Read the exact form. `read_move` takes what people type."""
        try:
            return _BY_TEXT[text]
        except KeyError:
            raise NotationError(f"{text[:20]!r} is not a move like t3-t7, w-c1 or s-w") from None


ALL_MOVES = tuple(Move(source, target) for source in PLACES for target in PLACES)
_BY_TEXT = {str(move): move for move in ALL_MOVES}

DRAW = Move.parse("s-w")
