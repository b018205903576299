"""The guided game: the browser's lesson, played on the terminal's board."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import msgspec
from rich.text import Text
from textual.app import App, ComposeResult

from clients.cli.screens.board.art import Marks
from clients.cli.screens.board.playing import Playing
from clients.cli.screens.board.table import Table
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import BAD, GOOD, TITLE
from clients.cli.screens.ui.widgets import Lines
from engine.game import (
    CARDS_IN_GAME,
    DRAW,
    FACE_DOWN,
    Board,
    Card,
    IllegalMove,
    Move,
    best_move,
    send_all_home,
)
from engine.game.cards import card_name
from engine.game.moves import FOUNDATIONS, TABLEAU

_FAREWELL = (
    "A card's key plays it to its best place; with shift, you choose where. "
    "↑ marks a card that can go home."
)


class Step(msgspec.Struct):
    """`play` is the place whose card to play, or `home` for all that can go home."""

    title: str
    text: str
    play: str


class Lesson(msgspec.Struct):
    board: dict[str, Any]
    drawn: Card
    steps: list[Step]


class LessonGame:
    """The lesson's board, on which only the move being taught is allowed."""

    online = False
    goal = CARDS_IN_GAME

    def __init__(self) -> None:
        saved = files("clients").joinpath("web/lesson/lesson.json").read_bytes()
        self.lesson = msgspec.json.decode(saved, type=Lesson)
        self.board = Board.from_json(self.lesson.board)
        self.steps_done = 0

    @property
    def step(self) -> Step | None:
        return next(iter(self.lesson.steps[self.steps_done :]), None)

    @property
    def taught(self) -> Move | None:
        """The one move that the step asks for; None if it asks for all home."""
        step = self.step
        return best_move(self.board, step.play) if step and step.play != "home" else None

    def play(self, moves: Sequence[Move], *, auto: bool = False) -> None:
        if taught := self.taught:
            allowed = list(map(_kind, moves)) == [_kind(taught)]
        else:
            allowed = all(m.target in FOUNDATIONS and m.source not in FOUNDATIONS for m in moves)
        if not allowed:
            raise IllegalMove("not that one yet")
        for move in moves:
            self.board = self.board.play(move, self.lesson.drawn)
        if taught or not send_all_home(self.board):
            self.steps_done += 1

    def undo(self) -> None:
        raise IllegalMove("there is no need to undo in the lesson")


def _kind(move: Move) -> tuple[str, str]:
    """Any cell or foundation that takes the card will do."""
    return move.source, move.target if move.target in TABLEAU else move.target[0]


@dataclass
class _Unassisted:
    autoplay: bool = False


class LessonPage(Playing[None]):
    DEFAULT_CSS = "LessonPage #coach { height: 2; padding: 0 1; }"

    def __init__(self) -> None:
        self.game = LessonGame()
        super().__init__(Table(self.game, _Unassisted()))

    async def cover(self, app: App[Any]) -> None:
        """Lie over the page on show, which stays alive: when that page leaves, this one goes."""
        self.outcome.add_done_callback(lambda _: self.is_active and app.pop_screen())
        await app.push_screen(self)

    @property
    def in_play(self) -> bool:
        return self.game.step is not None

    def heading(self, width: int) -> Text:
        game, step = self.game, self.game.step
        dots = "●" * game.steps_done + "○" * (len(game.lesson.steps) - game.steps_done)
        title = Text(step.title if step else "That's the whole game", TITLE)
        return spread(title, Text(dots, GOOD), width)

    def under_body(self) -> ComposeResult:
        yield Lines(self._coach, id="coach")

    def _coach(self, width: int, height: int) -> list[Text]:
        step = self.game.step
        return list(Text(step.text if step else _FAREWELL).wrap(self.app.console, width))

    def marks(self) -> Marks:
        move = None if self.table.in_hand else self.game.taught
        return Marks(move.source, frozenset([move.target])) if move else super().marks()

    def news(self, width: int) -> Text:
        if self.table.in_hand:
            return super().news(width)
        slip = Text(self.table.refusal, BAD) or self._news
        return Text(" ").join([Text(self._instruction(), TITLE), slip])

    def _instruction(self) -> str:
        move = self.game.taught
        if not self.in_play:
            return f"You can race! {self.keys.shown('q')} goes back."
        if move is None:
            return f"Press {self.keys.shown('enter')}."
        if move == DRAW:
            return "Press space."
        card = card_name(self.game.board.top(move.source) or FACE_DOWN)
        return f"Press {self.keys.places[move.source]} for the {card}."

    def offers(self, action: str) -> bool:
        return action != "undo" and super().offers(action)
