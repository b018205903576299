"""A page with a list of any length, and a cursor in it."""

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.worker import Worker

from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import Page
from clients.cli.screens.ui.theme import PLAIN, QUIET, TITLE
from clients.cli.screens.ui.widgets import Sheet, clickable

Row = TypeVar("Row")
Fetch = Callable[[int, int], Awaitable[tuple[Sequence[Row], int]]]

BATCH = 100


class Rows(Generic[Row]):
    """What has been fetched of a list, kept with the cursor between visits to its page.

    `fetch` takes an offset and a limit, and gives rows and the total.
    """

    def __init__(self, first: Sequence[Row], total: int = 0, fetch: Fetch[Row] | None = None):
        self.loaded = list(first)
        self.total = max(total, len(first))
        self.cursor = 0
        self._fetch = fetch

    @staticmethod
    async def starting(fetch: Fetch[Row]) -> "Rows[Row]":
        return Rows(*await fetch(0, BATCH), fetch)

    @property
    def chosen(self) -> Row:
        return self.loaded[self.cursor]

    @property
    def running_low(self) -> bool:
        return self.cursor + BATCH // 2 >= len(self.loaded) < self.total

    async def fetch_more(self) -> None:
        if self._fetch:
            more, total = await self._fetch(len(self.loaded), BATCH)
            self.loaded += more
            self.total = total if more else len(self.loaded)


class Listing(Page[str], Generic[Row]):
    """Its outcome is `open` for the chosen row, or what a subclass's own keys choose."""

    COLUMNS = ""
    WHEN_EMPTY = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,tab", "move(1)", "move", "↑↓"),
        key("up,shift+tab", "move(-1)"),
        key("pagedown", "move(12)"),
        key("pageup", "move(-12)"),
        key("q,escape", "back", "back"),
    ]

    def __init__(self, rows: Rows[Row]) -> None:
        super().__init__()
        self.rows = rows
        self._fetching: Worker[None] | None = None

    def above(self, width: int) -> list[Text]:
        return []

    def lines(self) -> list[str]:
        """The lines to draw, one for each row that has been fetched."""
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield Sheet(self._sheet)

    def _sheet(self, width: int, height: int) -> list[Text]:
        above, cursor = self.above(width), self.rows.cursor
        if not self.rows.loaded:
            return [*above, *Text(self.WHEN_EMPTY, QUIET).wrap(self.app.console, width)]
        room = max(1, height - len(above) - 1)
        first = max(0, min(cursor - room // 2, len(self.rows.loaded) - room))
        lines = (
            Text(
                f"{'▶' if index == cursor else ' '}{line}",
                (TITLE if index == cursor else PLAIN) + clickable(f"click_row({index})"),
            )
            for index, line in enumerate(self.lines()[first : first + room], start=first)
        )
        return [*above, Text(f" {self.COLUMNS}", QUIET), *lines]

    def news(self, width: int) -> Text:
        position = f"{self.rows.cursor + 1} of {self.rows.total}" if self.rows.total > 1 else ""
        return super().news(width) or Text(position, QUIET)

    def offers(self, action: str) -> bool:
        return bool(self.rows.loaded) or action not in ("move", "open")

    def action_move(self, step: int) -> None:
        rows = self.rows
        rows.cursor = max(0, min(rows.cursor + step, len(rows.loaded) - 1))
        if rows.running_low and (self._fetching is None or self._fetching.is_finished):
            self._fetching = self.request(rows.fetch_more())
        self.changed()

    def action_click_row(self, index: int) -> None:
        """The cursor moves first, since whether a row opens can depend on the row."""
        self.action_move(index - self.rows.cursor)
        if self.offers("open"):
            self.action_open()

    def action_open(self) -> None:
        self.leave("open")
