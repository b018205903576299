"""The widget that shows a board, and says which place the mouse is on."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.message import Message

from clients.cli.screens.board.art import BoardArt, Layout, Marks
from clients.cli.screens.board.keys import chosen_keys
from clients.cli.screens.ui.theme import COLOURED, UNCOLOURED
from clients.cli.screens.ui.widgets import Picture
from engine.game import Board


class BoardView(Picture):
    @dataclass
    class Pressed(Message):
        """A mouse button went down on a place, or beside them all."""

        place: str | None
        left_button: bool

    @dataclass
    class Released(Message):
        place: str | None

    def __init__(self, showing: Callable[[], tuple[Board | None, Marks]]) -> None:
        super().__init__()
        self._showing = showing
        self._keys = chosen_keys()
        self._drawn: object = None

    @property
    def places(self) -> Layout:
        return Layout.fitting(*self.size)

    def redraw(self) -> None:
        if (wanted := (self._showing(), self.size)) != self._drawn:
            self._drawn = wanted
            super().redraw()

    def draw(self, width: int, height: int) -> list[list[Segment]]:
        board, marks = self._showing()
        if board is None or self.places.pile_rows < 4:
            return []
        deck = UNCOLOURED if self.app.no_color else COLOURED
        return BoardArt(board, marks, deck, self.places, self._keys).lines()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.post_message(self.Pressed(self.places.place_at(event.x, event.y), event.button == 1))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.post_message(self.Released(self.places.place_at(event.x, event.y)))
