"""A board that the player moves on: what a game alone and a race have in common."""

import asyncio
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from clients.cli.profile.preferences import remember
from clients.cli.screens.board.art import Marks
from clients.cli.screens.board.keys import KEY_OF, chosen_keys
from clients.cli.screens.board.table import Table
from clients.cli.screens.board.view import BoardView
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import Outcome, Page
from clients.cli.screens.ui.theme import BAD, QUIET, STRONG, TITLE
from clients.cli.screens.ui.words import count, rank_label
from engine.game import Board, is_stuck
from engine.game.cards import card_name
from engine.game.moves import CELLS, FOUNDATIONS, STOCK

_TABLE_ACTIONS = ("press", "pick_up", "send_home", "to_cell", "undo", "autoplay")
_KEY_NAMES = {"!": "exclamation_mark", "@": "at"}


def board_facts(board: Board, goal: int, moves: int) -> Text:
    return Text.assemble(
        ("base ", QUIET),
        (rank_label(board.base), STRONG),
        ("  empty pile ", QUIET),
        (rank_label(board.top_rank), STRONG),
        ("  home ", QUIET),
        (f"{board.home}/{goal}", STRONG),
        (f"  {count(moves, 'move')}", QUIET),
    )


class Playing(Page[Outcome]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(key(name, f"press('{place}')") for place, name in KEY_OF.items()),
        *(
            key(f"{n.upper()},shift+{n}", f"pick_up('{place}')")
            for place, n in KEY_OF.items()
            if n.isalpha()
        ),
        key("space,shift+space", "press('s')", "draw"),
        key("enter", "send_home", "all home"),
        key("u,backspace", "undo", "undo"),
        key("f2", "to_cell"),
        key("escape", "put_down"),
    ]
    AUTOPLAY_KEY = key("exclamation_mark", "autoplay", "autoplay", "!")
    # What a stuck player's `r` does.
    GIVING_UP = ""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table
        self.keys = chosen_keys()
        self._pressed: str | None = None
        # The letter that picked up the card in hand, which Caps Lock does as well as shift.
        self._picked_up_by = ""
        self._seen: Board | None = None
        self._examined: Board | None = None
        self._stuck: Board | None = None

    @property
    def in_play(self) -> bool:
        raise NotImplementedError

    @property
    def way_out(self) -> str:
        return f"{self.keys.shown('u')} undoes, {self.keys.shown('r')} {self.GIVING_UP}."

    def on_mount(self) -> None:
        remember("lesson", "offered")

    def read_key(self, event: events.Key) -> events.Key:
        if not (event.character or "").isascii():
            self.table.refusal = ""
        if bound := self.keys.bound.get(event.character or ""):
            return events.Key(_KEY_NAMES.get(bound, bound), None)
        return super().read_key(event)

    def expects_shift(self, capital: str) -> bool:
        """Shift picks a card up, and may still be held for the key of a place that takes it."""
        place = next((x for x, own in self.keys.places.items() if own == capital.lower()), STOCK)
        if place == STOCK or not self.in_play:
            return False
        if self.table.in_hand and self._picked_up_by:
            return place in self.table.game.board.targets(self.table.in_hand)
        return True

    def notice_caps_lock(self) -> None:
        if self._picked_up_by:
            self.table.put_down()
        if self.in_play:
            self.tell("Caps Lock is on. Keys play; turn it off to pick a card up with shift.")

    def listed_keys(self) -> tuple[Binding, ...]:
        return tuple(
            replace(each, key_display=self.keys.shown(each.key_display or ""))
            for each in super().listed_keys()
        )

    def body(self) -> ComposeResult:
        yield BoardView(lambda: (self.table.game.board, self.marks()))

    def marks(self) -> Marks:
        return self.table.marks

    def news(self, width: int) -> Text:
        board = self.table.game.board
        if self.table.in_hand and (card := board.top(self.table.in_hand)):
            keys = " ".join(self.keys.places[place] for place in board.targets(self.table.in_hand))
            again = f"  Caps Lock? {self._picked_up_by} again plays it." * bool(self._picked_up_by)
            return Text.assemble(
                f"The {card_name(card)} can go to  ", (keys, TITLE), (again, QUIET)
            )
        if self.table.refusal:
            return Text(self.table.refusal, BAD)
        if self._stuck == board:
            return Text(f"Stuck: no more cards can get home from here. {self.way_out}", BAD)
        if news := super().news(width):
            return news
        if board.home < 3 and board.stock > 37:
            goal = f"Get {self.table.game.goal} home, up by suit from {rank_label(board.base)}."
            return Text(f"{goal} Piles build down. A card's key plays it.", QUIET)
        return Text()

    def offers(self, action: str) -> bool:
        return self.in_play or action not in _TABLE_ACTIONS

    def after_input(self) -> None:
        self.changed()

    def action_press(self, place: str) -> None:
        self._picked_up_by = ""
        self.table.press(place)
        self.after_input()

    def action_pick_up(self, place: str, *, by_key: bool = True) -> None:
        letter = self.keys.places[place]
        self._picked_up_by = letter if by_key and letter.isalpha() else ""
        self.table.press(place, pick_up=True)
        self.after_input()

    def action_send_home(self) -> None:
        self.table.send_home()
        self.after_input()

    def action_to_cell(self) -> None:
        if self.table.in_hand:
            free = (cell for cell in CELLS if self.table.game.board.top(cell) is None)
            self.action_press(next(free, CELLS[0]))

    def action_undo(self) -> None:
        self.table.undo()
        self.after_input()

    def action_put_down(self) -> None:
        self.table.put_down()
        self.changed()

    def action_autoplay(self) -> None:
        preferences = self.table.preferences
        preferences.autoplay = not preferences.autoplay
        self.table.put_down()
        self.tell(f"Autoplay is {'on' if preferences.autoplay else 'off'}.")

    def on_board_view_pressed(self, event: BoardView.Pressed) -> None:
        """The button picks a card up as it goes down, so that a drag shows where it may go."""
        self._pressed = None
        if event.place is None:
            self.action_put_down()
        elif self.check_action("press", ()):
            if event.left_button and self.table.in_hand is None and event.place != STOCK:
                self._pressed = event.place
            self.action_pick_up(event.place, by_key=False)

    def on_board_view_released(self, event: BoardView.Released) -> None:
        source, self._pressed = self._pressed, None
        if source is None or source != self.table.in_hand or not self.in_play:
            return
        if event.place in (None, STOCK):
            self.action_put_down()
        elif event.place != source:
            self.action_press(event.place)
        elif source not in FOUNDATIONS:
            self.table.put_down()
            self.action_press(source)

    def tick(self) -> None:
        """Look for a dead end only once the player pauses: the search would slow a flurry."""
        super().tick()
        board = self.table.game.board
        if self.in_play and not board.stock and board == self._seen != self._examined:
            self._examined = board
            self.run_worker(self._examine(board), group="stuck", exclusive=True)
        self._seen = board

    async def _examine(self, board: Board) -> None:
        if await asyncio.to_thread(is_stuck, board):
            self._stuck = board
