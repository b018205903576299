"""A day's board, and the archive of days."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from clients.cli.screens.match.tables import own_daily_result, text_to_share
from clients.cli.screens.ui.attempts import AttemptListing
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.listing import Listing, Rows
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.standings import result
from clients.cli.screens.ui.theme import QUIET, TITLE
from clients.cli.screens.ui.words import clock, column, count, shown
from clients.sdk.club_replies import ArchivedDay, AttemptRow, Daily


class DailyBoard(AttemptListing):
    WHEN_EMPTY = "Nobody is on this board yet."
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "race", "play"),
        key("p", "alone", "play alone"),
        key("enter", "open", "open"),
        key("i", "share", "copy result"),
        key("a", "archive", "archive"),
    ]

    def __init__(self, board: Daily, rows: Rows[AttemptRow], now: Callable[[], int]) -> None:
        super().__init__(board, rows)
        self._board, self._now = board, now
        self._is_today = board.day == board.today

    def heading(self, width: int) -> Text:
        streak = f"your streak: {count(self._board.streak, 'day')}" if self._board.streak else ""
        return spread(Text(f"Daily deal {shown(self._board.day)}", TITLE), Text(streak), width)

    def above(self, width: int) -> list[Text]:
        order = Text(shown(f"{self._board.order.text} {self._board.trust.text}"), QUIET)
        lines = [*map(Text, self._advice()), *own_daily_result(self._board), order, Text()]
        return [part for line in lines for part in line.wrap(self.app.console, width)]

    def _advice(self) -> list[str]:
        board = self._board
        if board.open:
            return ["Space races this day's best as ghosts. Enter replays a player's game."]
        if not self._is_today:
            wait = clock(board.opens_at - self._now())
            return [f"Its replays open in {wait}, when the last attempt has ended."]
        rule = "Another attempt won't count." if board.played else "Your first attempt counts."
        if board.attempt:
            rule = "Space goes back to your attempt."
        wait = clock(board.ends_at - self._now())
        return [f"One deal for everyone; the next comes in {wait}.", rule]

    def offers(self, action: str) -> bool:
        board = self._board
        return {
            "race": self._is_today or bool(board.seed),
            "alone": bool(board.seed),
            "share": bool(board.share),
            "archive": self._is_today,
        }.get(action, super().offers(action))

    def action_race(self) -> None:
        self.leave("race")

    def action_alone(self) -> None:
        self.leave("alone")

    def action_archive(self) -> None:
        self.leave("archive")

    def action_share(self) -> None:
        self.copy(text_to_share(self._board))


class Archive(Listing[ArchivedDay]):
    COLUMNS = f" {'Day':<12}{'Players':>7}   Best"
    WHEN_EMPTY = "Nobody has played a daily deal here yet."
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "open", "open")]

    def heading(self, width: int) -> Text:
        return spread(Text("Daily deals", TITLE), Text("days are UTC", QUIET), width)

    def lines(self) -> list[str]:
        return [f" {shown(day.day):<12}{day.total:>7}   {_best(day)}" for day in self.rows.loaded]


def _best(day: ArchivedDay) -> str:
    best = f"{column(day.best.name, 24)}{result(day.best):>10}" if day.best else ""
    return best + ("" if day.open else "   still being played")
