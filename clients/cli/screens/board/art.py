"""Draws a board at any size from 80 columns up."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style

from clients.cli.screens.board.keys import LETTERS, KeySet
from clients.cli.screens.ui.theme import GOOD, KEY, PLAIN, TITLE, Deck
from clients.cli.screens.ui.words import rank_label
from engine.game import FACE_DOWN, Board, Card, Move, next_home
from engine.game.moves import CELLS, FOUNDATION_SUIT, FOUNDATIONS, STOCK, TABLEAU, WASTE

# The upper places stand over the 16 piles, in these columns.
_UPPER = {
    STOCK: 0,
    WASTE: 1,
    **{place: 3 + index for index, place in enumerate(CELLS)},
    **{place: 8 + index for index, place in enumerate(FOUNDATIONS)},
}

# Cards get two rows only where a pile this long has room for them, so that piles look alike.
_USUAL_PILE = 10

Span = tuple[str, Style]
Rows = list[list[Span]]


class Marks(NamedTuple):
    """What is lit: a card in hand and where it may go, or the cards that have just moved."""

    source: str | None = None
    targets: frozenset[str] = frozenset()

    @staticmethod
    def after(moves: Sequence[Move]) -> "Marks":
        return Marks(None, frozenset(move.target for move in moves))


class Layout(NamedTuple):
    left: int
    pitch: int
    card_height: int
    upper_top: int
    piles_top: int
    pile_rows: int

    @staticmethod
    def fitting(width: int, height: int) -> "Layout":
        pitch = max(5, min(10, width // 16))
        card_height = max(2, min(pitch // 2, height // 7))
        upper_top = 2 if height >= 26 else 1
        piles_top = upper_top + card_height + 2
        left = max(0, (width - 16 * pitch + 1) // 2)
        return Layout(left, pitch, card_height, upper_top, piles_top, height - piles_top)

    def place_at(self, x: int, y: int) -> str | None:
        """The place whose column holds this cell, so that a click need not be exact."""
        index = (x - self.left) // self.pitch
        if y >= self.piles_top - 1:
            return TABLEAU[index] if 0 <= index < 16 else None
        return next((place for place, at in _UPPER.items() if at == index), None)

    def corner(self, place: str) -> tuple[int, int]:
        if place in _UPPER:
            return self.left + _UPPER[place] * self.pitch, self.upper_top
        return self.left + TABLEAU.index(place) * self.pitch, self.piles_top


class BoardArt:
    def __init__(
        self, board: Board, marks: Marks, deck: Deck, layout: Layout, keys: KeySet = LETTERS
    ) -> None:
        self._keys = keys
        self._board, self._marks, self._deck, self._layout = board, marks, deck, layout
        self._width = layout.pitch - 1
        self._wanted = set(next_home(board).values())

    def lines(self) -> list[list[Segment]]:
        layout = self._layout
        blocks = [(0, layout.piles_top - 2, [self._under_waste()])]
        for place in _UPPER:
            x, y = layout.corner(place)
            blocks.append((x, y - 1, [self._key(place), *self._top(place, layout.card_height)]))
        for place in TABLEAU:
            x, y = layout.corner(place)
            blocks.append((x, y - 1, [self._key(place), *self._pile(place)]))
        lines: list[list[Segment]] = [[] for _ in range(layout.piles_top + layout.pile_rows)]
        ends = [0] * len(lines)
        for x, top, rows in blocks:
            for y, row in enumerate(rows[: max(0, len(lines) - top)], start=top):
                lines[y] += [Segment(" " * (x - ends[y]), PLAIN), *(Segment(*span) for span in row)]
                ends[y] = x + sum(len(text) for text, _ in row)
        return lines

    def _key(self, place: str) -> list[Span]:
        key, style = self._keys.places[place], KEY
        if place in self._marks.targets:
            key, style = f">{key}<", self._deck.lit_key
        elif place == self._marks.source:
            key, style = f"[{key}]", TITLE
        elif place == STOCK:
            key = "spc" if self._width < 5 else "space"
        elif place not in FOUNDATIONS and self._board.top(place) in self._wanted:
            key, style = f"{key}↑", GOOD
        return [(f"{key:^{self._width}}", style)]

    def _pile(self, place: str) -> Rows:
        """Covered cards get two rows each, then one, then half of one, as the pile grows."""
        covered, room = self._board.pile(place)[:-1], self._layout.pile_rows
        height = max(1, min(self._layout.card_height, room - len(covered)))
        room -= height
        rows: Rows = []
        if len(covered) > 2 * room:
            hidden = len(covered) - 2 * (room - 1)
            rows.append([(f"+{hidden}".center(self._width), self._deck.slot)])
            covered, room = covered[hidden:], room - 1
        paired = 2 * max(0, len(covered) - room)
        half = self._width // 2
        for first, second in zip(covered[:paired:2], covered[1:paired:2], strict=True):
            shade = len(rows)
            rows.append(
                [
                    self._small(first, half, shade),
                    self._small(second, self._width - half, shade + 1),
                ]
            )
        roomy = self._layout.card_height > 2 and 2 * max(len(covered), _USUAL_PILE) <= room
        for card in covered[paired:]:
            paper = self._deck.covered[0 if roomy else (len(covered) - len(rows)) % 2]
            rows.append([(self._index(card), paper + self._deck.inks[card[1]])])
            if roomy:
                rows.append([("▁" * self._width, paper + self._deck.edge)])
        return rows + self._top(place, height)

    def _top(self, place: str, height: int) -> Rows:
        board, deck, width = self._board, self._deck, self._width
        card = board.top(place)
        if card == FACE_DOWN or (place == STOCK and board.stock):
            label = f" {board.stock} " if place == STOCK else ""
            return self._block(label.center(width, "░"), "░", deck.back, height)
        lit = place in self._marks.targets
        if card is None:
            style = deck.target + deck.inks["S"] if lit else deck.slot
            label = self._slot_label(place)
            # Without a background colour, only brackets show that there is a place here.
            if not style.bgcolor and len(label) <= width - 2:
                label = f"[{label:^{width - 2}}]"
            return self._block(f"{label:^{width}}", " ", style, height)
        paper = deck.target if lit else deck.lifted if place == self._marks.source else deck.face
        rows = [self._index(card), *[" " * width] * (height - 1)]
        if height > 2:
            rows[height // 2] = deck.pips[card[1]].center(width)
        if height > 3:
            rows[-1] = f"{self._name(card)} ".rjust(width)
        return [[(row, paper + deck.inks[card[1]])] for row in rows]

    def _block(self, label: str, fill: str, style: Style, height: int) -> Rows:
        rows = [[(fill * self._width, style)] for _ in range(height)]
        rows[(height - 1) // 2] = [(label, style)]
        return rows

    def _slot_label(self, place: str) -> str:
        """What an empty place takes."""
        if place in FOUNDATIONS:
            return rank_label(self._board.base) + self._deck.pips[FOUNDATION_SUIT[place]]
        return rank_label(self._board.top_rank) if place in TABLEAU else ""

    def _under_waste(self) -> list[Span]:
        """The rest of the waste, the next card first."""
        cards, layout = self._board.pile(WASTE)[-2::-1], self._layout
        indent, width = layout.corner(WASTE)[0], 3
        if len(cards) * width > 15 * layout.pitch:
            indent, width = layout.left, 2
        return [
            (" " * indent, PLAIN),
            *(self._small(card, width, shade) for shade, card in enumerate(cards)),
        ]

    def _small(self, card: Card, width: int, shade: int) -> Span:
        if card == FACE_DOWN:
            return "░" * width, self._deck.back
        name = self._name(card) if width > 2 else card[0] + self._deck.pips[card[1]]
        return name.rjust(width), self._deck.covered[shade % 2] + self._deck.inks[card[1]]

    def _index(self, card: Card) -> str:
        return f"{self._name(card):>3}".ljust(self._width)

    def _name(self, card: Card) -> str:
        return rank_label(card[0]) + self._deck.pips[card[1]]
