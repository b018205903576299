"""Watching a race: one board at a time, the leader's or a chosen player's."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.screens.board.art import Marks
from clients.cli.screens.board.playing import board_facts
from clients.cli.screens.board.view import BoardView
from clients.cli.screens.match import terms
from clients.cli.screens.match.page import CHAT_KEY, MatchPage
from clients.cli.screens.party.host_tools import HOST_KEY
from clients.cli.screens.ui import standings
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Confirm
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import BAD, GOOD, QUIET, TITLE
from clients.cli.screens.ui.widgets import Lines
from clients.cli.screens.ui.words import clock, shown
from clients.sdk import Player, Seat, Spectator
from clients.sdk.spectator import PAGE_SIZE
from engine.game import Board

_CHAT_ROOM = 8


class Watching(MatchPage):
    """`match` is the seat of a racer who is done, or else the spectator itself."""

    STAGE = "watching"
    DEAF_AT_FIRST = True
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right,down,tab", "switch(1)", "player", "←→"),
        key("left,up,shift+tab", "switch(-1)"),
        key("l", "follow_leader", "follow the leader"),
        key("j", "join_late", "join late"),
        key("s", "skip_delay", "skip to the results"),
        CHAT_KEY,
        HOST_KEY,
    ]

    def __init__(self, match: Seat | Spectator, spectator: Spectator) -> None:
        super().__init__()
        self.match = match
        self._spectator = spectator
        self._chosen: str | None = None
        self._asked_for: str | None = None

    def on_mount(self) -> None:
        self._stop_watching = self._spectator.on_change(self.changed)

    def on_unmount(self) -> None:
        self._stop_watching()

    def _rows(self) -> list[Player]:
        """In a large race, progress leaves out players whose boards we have."""
        rows = {row.player: row for row in (*self._spectator.followed, *self._spectator.players)}
        current = standings.with_current_form(list(rows.values()), self._spectator.race_time)
        return standings.with_distinct_names(sorted(current, key=lambda row: row.place))

    @property
    def followed(self) -> Player:
        """The chosen player, or else the leader of those still racing."""
        return min(
            self._rows(), key=lambda row: (row.player != self._chosen, row.status != "racing")
        )

    def _showing(self) -> tuple[Board | None, Marks]:
        player = self.followed.player
        last_moves = self._spectator.last_moves.get(player, ())
        return self._spectator.boards.get(player), Marks.after(last_moves)

    def heading(self, width: int) -> Text:
        row, (board, _) = self.followed, self._showing()
        left = Text.assemble((shown(row.name, 14), TITLE), "  ")
        if board:
            left += board_facts(board, row.goal, row.moves)
        return spread(left, self.race_clock() if self.match.live else self.status(), width)

    def race_clock(self) -> Text:
        """The race's time as spectators see it, which includes their delay."""
        match, now = self._spectator, self._spectator.race_time
        elapsed, left = now - (match.starts_at or now), (match.ends_at or now) - now
        if elapsed < 0:
            return Text(f"starts in {clock(999 - elapsed)}", TITLE)
        limit = f"  {clock(max(0, left) + 999)} left", BAD if left < 60_000 else QUIET
        return Text.assemble((clock(elapsed), TITLE), limit)

    def side_panel(self, rows: list[Player], marked: str, width: int, height: int) -> list[Text]:
        """If there are too many players for the bars, each gets one line."""
        lines = self.team_lines(marked, width)
        room = height - _CHAT_ROOM - len(lines)
        if 2 * self.match.total <= room:
            return super().side_panel(rows, marked, width, height)
        lines += standings.compact(rows, marked, self.match.total, width, room)
        return [*lines, Text(), *self.chat_lines(width, height - len(lines) - 1)]

    def body(self) -> ComposeResult:
        yield BoardView(self._showing)
        yield Lines(
            lambda *size: self.side_panel(self._rows(), self.followed.player, *size), id="side"
        )

    def under_body(self) -> ComposeResult:
        rank_by = self.match.settings.rank_by
        yield Lines(
            lambda width, _: standings.strip(
                self._rows(), self.followed.player, rank_by, width, self.match.teams
            ),
            id="strip",
        )

    def news(self, width: int) -> Text:
        line = Text()
        if isinstance(self.match, Seat):
            you = self.match.you
            if you.time is None:
                line.append(f"You stopped with {you.home} home. ")
            else:
                line.append(f"{terms.own_finish(self.match)} ", GOOD)
        whom = shown(self.followed.name, 20) if self._chosen else "the leader"
        delay = self.match.settings.spectator_delay
        line.append(f"Watching {whom}{f', {delay:g} s behind' if delay else ''}.", QUIET)
        return super().news(width) or line

    def offers(self, action: str) -> bool:
        if action == "join_late":
            return super().offers("join")
        if action == "skip_delay":
            return self.match is self._spectator and bool(self.match.settings.spectator_delay)
        return super().offers(action)

    def tick(self) -> None:
        """Ask for the followed board if the server is not sending it."""
        super().tick()
        player = self.followed.player
        if player not in self._spectator.boards and player != self._asked_for:
            self._asked_for = player
            wanted = dict.fromkeys([player, *(row.player for row in self._rows())])
            self.request(self.match.client.watch(self.match.code, follow=[*wanted][:PAGE_SIZE]))

    async def action_join_late(self) -> None:
        await self.ask(
            Confirm("Join this race, on the running clock?"), lambda _: self.leave("join")
        )

    def action_skip_delay(self) -> None:
        async def skip() -> None:
            if not await self._spectator.skip_delay():
                self.tell("The race is still under way.")

        self.request(skip())

    def action_switch(self, step: int) -> None:
        rows = self._rows()
        self.action_pick(rows[(rows.index(self.followed) + step) % len(rows)].player)

    def action_pick(self, player: str) -> None:
        self._chosen = player
        self.changed()

    def action_follow_leader(self) -> None:
        self._chosen = None
        self.changed()
