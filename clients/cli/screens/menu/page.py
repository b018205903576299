"""The page that bare `skippy` opens."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.screens.app import Flow
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import Page, spread
from clients.cli.screens.ui.theme import QUIET, STRONG, TITLE
from clients.cli.screens.ui.widgets import Lines, clickable
from clients.cli.screens.ui.words import shown


class Entry(NamedTuple):
    key: str
    label: str
    about: str
    flow: Flow


class Menu(Page[Entry]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,tab", "move(1)", "move", "↑↓"),
        key("up,shift+tab", "move(-1)"),
        key("enter,space", "open", "open"),
    ]

    def __init__(
        self, groups: Sequence[Sequence[Entry]], chosen: Entry, who: str, note: Text
    ) -> None:
        super().__init__()
        self._groups, self._chosen, self._who, self._note = groups, chosen, who, note
        self._entries = [entry for group in groups for entry in group]

    def heading(self, width: int) -> Text:
        title = Text.assemble(super().heading(width), ("  ♣ ♦ ♥ ♠  ", TITLE))
        title.append("Same cards, first home wins.", QUIET)
        return spread(title, Text(shown(self._who, 24), QUIET), width)

    def body(self) -> ComposeResult:
        yield Lines(self._list)

    def _list(self, width: int, height: int) -> list[Text]:
        note = self._note.wrap(self.app.console, width, justify="center")
        # In a short window, blank lines are dropped to make room for the note.
        gap = [Text()] * (len(self._entries) + len(self._groups) + len(note) <= height + 1)
        lines = [line for group in self._groups for line in (*map(self._line, group), *gap)]
        del lines[height - len(note) :]
        top = [Text()] * ((height - len(lines) - 1) // 2)
        indent = Text(" " * ((width - max(line.cell_len for line in lines)) // 2))
        return [*top, *(indent + line for line in lines), *note]

    def _line(self, entry: Entry) -> Text:
        here = entry == self._chosen
        line = Text.assemble(
            (f"{'▶' if here else ' '}  {entry.key}  ", TITLE),
            (f"{entry.label:<19}", TITLE if here else STRONG),
            (entry.about, QUIET),
        )
        line.stylize(clickable(f"open({entry.key!r})"))
        return line

    def on_key(self, event: events.Key) -> None:
        if event.character and self.check_action("open", ()):
            self.action_open(event.character)

    def action_move(self, step: int) -> None:
        entries = self._entries
        self._chosen = entries[(entries.index(self._chosen) + step) % len(entries)]
        self.changed()

    def action_open(self, letter: str = "") -> None:
        for entry in self._entries:
            if entry.key == (letter or self._chosen.key):
                self.leave(entry)
