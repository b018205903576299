"""The race itself: the player's board, the clock and the rivals."""

from collections.abc import Sequence
from typing import ClassVar

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.screens.board.hinting import HINT_KEY, Hinting
from clients.cli.screens.board.playing import Playing, board_facts
from clients.cli.screens.board.table import Preferences, Table
from clients.cli.screens.match import terms
from clients.cli.screens.match.page import CHAT_KEY, MatchOutcome, MatchPage
from clients.cli.screens.match.splits import latest_split
from clients.cli.screens.party.host_tools import HOST_KEY
from clients.cli.screens.party.invite import ASK_FOR_LINK
from clients.cli.screens.ui import standings
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Confirm
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import BAD, STRONG
from clients.cli.screens.ui.widgets import Lines
from clients.cli.screens.ui.words import count, ordinal, sentence, shown
from clients.sdk import Player, Refused, Seat
from engine.game import Board, IllegalMove, Move
from engine.race.scoring.standings import own_marks

SLOW_SECONDS = 1


class SeatedGame:
    """Adapts an SDK seat to the game interface that `Table` uses."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._board = seat.board
        self.goal = seat.you.goal

    @property
    def board(self) -> Board:
        # If the store loses the race's start, the seat has no board until this page closes.
        if self._seat.dealt:
            self._board = self._seat.board
        return self._board

    @property
    def online(self) -> bool:
        return self._seat.live

    def play(self, moves: Sequence[Move], *, auto: bool = False) -> None:
        self._require_racing()
        self._seat.play(*moves, auto=auto)

    def undo(self) -> None:
        self._require_racing()
        self._seat.undo()

    def _require_racing(self) -> None:
        if not self._seat.racing:
            raise IllegalMove("your race is over")


def _marks_passed(seat: Seat) -> int:
    return sum(mark <= seat.you.home for mark in own_marks(seat.you.goal, seat.settings.goal))


class Racing(MatchPage, Hinting[MatchOutcome]):
    STAGE = "racing"
    BINDINGS: ClassVar[list[BindingType]] = [
        HINT_KEY,
        key("less_than_sign", "rewind", "go back", "<"),
        key("r", "resign", "resign"),
        CHAT_KEY,
        HOST_KEY,
        Playing.AUTOPLAY_KEY,
    ]
    GIVING_UP = "resigns"
    match: Seat

    def __init__(self, seat: Seat, preferences: Preferences) -> None:
        super().__init__(Table(SeatedGame(seat), preferences))
        self.match = seat
        self._help_told: set[str] = set()
        self._last_finish = "The race is won."
        self._refusal: Refused | None = seat.refusal
        self._marks_passed, self._warned = _marks_passed(seat), False
        self._knows_is_alone = False
        self._finishers = {row.player for row in seat.players if row.time is not None}

    @property
    def in_play(self) -> bool:
        return self.match.racing

    @property
    def way_out(self) -> str:
        if "rewind" in self.match.may:
            return "< goes back to a win."
        return super().way_out

    def offers(self, action: str) -> bool:
        if action in ("hint", "rewind"):
            return self.in_play and action in self.match.may
        return super().offers(action)

    async def next_hint(self, board: Board) -> Move | None:
        return await self.match.hint()

    def action_rewind(self) -> None:
        async def rewind() -> None:
            await self.match.rewind()
            self.table.start_afresh()
            self.tell(f"From here it can be won. {self.keys.shown('t')} gives a hint.")

        self.table.put_down()
        self.forget_hint()
        self.tell("Looking for the way back…")
        self.request(rewind())

    def _tell_of_help(self) -> None:
        offered, hint = {"hint", "rewind"}.intersection(self.match.may), self.keys.shown("t")
        if "rewind" in offered - self._help_told:
            self.tell(f"{self._last_finish} Play on: {hint} is a hint, < goes back if stuck.")
        elif offered - self._help_told:
            self.tell(f"The host allows you hints: press {hint}.")
        self._help_told = offered

    def heading(self, width: int) -> Text:
        seat = self.match
        facts = board_facts(self.table.game.board, seat.you.goal, seat.moves)
        facts += terms.penalty_note(seat)
        # Until somebody has played a card home, the order is only that of the seats.
        level = all(row.home <= 1 and row.status == "racing" for row in seat.players)
        standing = Text(f"{'–' if level else ordinal(seat.you.place)} of {seat.total}", STRONG)
        if not seat.live:
            standing = self.status()
        elif seat.lag >= SLOW_SECONDS:
            standing = Text(f"slow link: {seat.lag:.0f} s", BAD)
        elif self.has_class("-wide"):
            standing = Text("  ").join([self.status(), standing])
        return spread(facts, Text("  ").join([standing, self.race_clock()]), width)

    def body(self) -> ComposeResult:
        yield from super().body()
        you = self.match.you.player
        yield Lines(lambda *size: self.side_panel(self._rows(), you, *size), id="side")

    def under_body(self) -> ComposeResult:
        you, rank_by = self.match.you.player, self.match.settings.rank_by
        yield Lines(
            lambda width, _: standings.strip(self._rows(), you, rank_by, width, self.match.teams),
            id="strip",
        )

    def _rows(self) -> list[Player]:
        """The standings, with the player's own count as the board shows it."""
        you = replace(
            self.match.you, form=None, home=self.table.game.board.home, moves=self.match.moves
        )
        rivals = [row for row in self.match.players if row.player != you.player]
        rivals = standings.with_current_form(rivals, self.match.client.now())
        return sorted([*rivals, you], key=lambda row: row.place)

    def news(self, width: int) -> Text:
        seat = self.match
        if seat.live or self.table.in_hand or self.table.refusal:
            return super().news(width)
        if self.link_watch.may_be_dead:
            return Text(ASK_FOR_LINK, BAD)
        waiting = count(seat.pending, "move")
        return Text(f"Reconnecting. Play on: {waiting} will be sent when the server is back.", BAD)

    def match_changed(self) -> None:
        super().match_changed()
        seat = self.match
        if seat.refusal and seat.refusal is not self._refusal:
            self._refusal = seat.refusal
            self.table.put_down()
            self.tell(sentence(f"taken back: {shown(seat.refusal.message)}"), bad=True)
        for row in self.rows:
            if row.time is not None and row.player not in self._finishers:
                self._finishers.add(row.player)
                self._last_finish = terms.rivals_finish(seat, row)
                self.tell(self._last_finish)
                # Any offer of help is made again, so that one line has both pieces of news.
                self._help_told.discard("rewind")
        if seat.tournament and seat.total == 1 and seat.racing and not self._knows_is_alone:
            self._knows_is_alone = True
            self.tell("Nobody else has come. If nobody does, you have a walkover at the end.")
        if not self._warned and terms.penalty_note(seat):
            self._warned = True
            self.tell(terms.penalty_rule(seat), bad=True)
        if (passed := _marks_passed(seat)) > self._marks_passed:
            self._marks_passed = passed
            self.request(self._tell_split())
        if seat.racing:
            self._tell_of_help()
            self.table.catch_up()

    async def _tell_split(self) -> None:
        client = self.match.client
        self.tell(latest_split(await client.club.splits(self.match.code), client.player))

    async def action_resign(self) -> None:
        question = Confirm("Resign? You keep the cards you have home, and can watch the others.")
        await self.ask(question, lambda _: self.request(self.match.resign()))

    def action_back(self) -> None:
        question = Confirm("Leave the race? The clock runs on, and the link gets your seat back.")
        self.call_later(self.ask, question, lambda _: self.leave())
