"""The seconds before the start."""

import math
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.names import kind_note
from clients.cli.screens.match.page import MatchPage
from clients.cli.screens.match.terms import how_to_win
from clients.cli.screens.party.host_tools import HOST_KEY
from clients.cli.screens.ui.dialogs import Confirm
from clients.cli.screens.ui.help import key_table, moving_keys
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import QUIET, TITLE
from clients.cli.screens.ui.widgets import Lines
from clients.cli.screens.ui.words import shown
from clients.sdk import Seat, Spectator

_DIGITS = "75557 26227 71747 71717 55711 74717 74757 71111 75757 75717"


class Countdown(MatchPage):
    STAGE = "countdown"
    BINDINGS: ClassVar[list[BindingType]] = [HOST_KEY]

    def __init__(self, match: Seat | Spectator) -> None:
        super().__init__()
        self.match = match

    def heading(self, width: int) -> Text:
        return spread(Text("Get ready", TITLE), self.status(), width)

    def body(self) -> ComposeResult:
        yield Lines(self._count)

    def _count(self, width: int, height: int) -> list[Text]:
        seconds = math.ceil(((self.match.starts_at or 0) - self.match.client.now()) / 1000)
        keys = key_table(moving_keys()[:2]) if isinstance(self.match, Seat) else []
        names = shown("  ·  ".join(row.name + kind_note(row) for row in self.rows), width - 4)
        goal = list(map(Text, how_to_win(self.match)))
        gap = [Text()] * 2
        blocks = _big(max(1, seconds)), gap, [Text(names, QUIET)], gap, goal, [Text()], keys
        lines = [
            Text(" " * ((width - max(each.cell_len for each in block)) // 2)) + line
            for block in blocks
            for line in block
        ]
        return [*[Text()] * ((height - len(lines)) // 2), *lines]

    def action_back(self) -> None:
        self.call_later(self.ask, Confirm("Leave the race?"), lambda _: self.leave())


def _big(number: int) -> list[Text]:
    """Digits five rows high. In `_DIGITS`, each row is three bits."""
    glyphs = [_DIGITS.split()[int(digit)] for digit in str(number)]
    rows = ("0".join(f"{int(glyph[row]):03b}" for glyph in glyphs) for row in range(5))
    return [Text(row.replace("0", "  ").replace("1", "██"), TITLE) for row in rows]
