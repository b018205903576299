"""Pages that only say something."""

from typing import ClassVar

from rich.text import Text
from textual import message
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.screens.session import Session
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import Outcome, Page
from clients.cli.screens.ui.widgets import Lines
from clients.cli.screens.ui.words import count, shown


class Message(Page[Outcome]):
    def __init__(self, text: str = "") -> None:
        super().__init__()
        self._text = text

    def text(self) -> Text:
        return Text("\n".join(map(shown, self._text.splitlines())))

    def body(self) -> ComposeResult:
        yield Lines(self._centred)

    def _centred(self, width: int, height: int) -> list[Text]:
        lines = self.text().wrap(self.app.console, width, justify="center")
        return [*[Text()] * ((height - len(lines)) // 2), *lines]


class Waiting(Message[bool]):
    """Shown while a flow waits for the server or the solver."""

    class GivenUp(message.Message):
        pass

    def action_back(self) -> None:
        self.leave()
        self.app.post_message(self.GivenUp())


class Notice(Message[bool]):
    """Shows a message. The outcome is True if the player presses enter."""

    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "choose(True)", "go on")]


class StillHosting(Message[bool]):
    """Keeps the server up for the others, until they have gone or the host insists."""

    BINDINGS: ClassVar[list[BindingType]] = [key("y", "choose(True)", "stop the server and quit")]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session

    def text(self) -> Text:
        return Text(
            f"This window is the server for {count(self._session.guests, 'other connection')}.\n"
            "Quitting now cuts them off.\n\n"
            "Leave it open, and it closes by itself when they have gone."
        )

    def offers(self, action: str) -> bool:
        return action == "choose"

    def tick(self) -> None:
        super().tick()
        if not self._session.guests:
            self.leave()
