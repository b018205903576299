"""After the finish: the standings against par, and what to do next."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.tui.match.page import MatchPage
from clients.cli.tui.ui import standings
from clients.cli.tui.ui.look import PLAIN, QUIET, TITLE
from clients.cli.tui.ui.page import key, spread
from clients.cli.tui.ui.widgets import Sheet
from clients.cli.tui.ui.words import against_par, clock, ordinal, shown
from clients.sdk import Player, Seat, Spectator
from engine.game import CARDS_IN_GAME

_REASONS = {
    "time_limit": "Time ran out.",
    "grace": "The time left after the first finish ran out.",
    "host": "The host ended the race.",
    "expired": "The lobby expired.",
}


class Results(MatchPage):
    """With `come_along`, someone else's rematch takes this player there too."""

    STAGE = "results"
    DEAF_AT_FIRST = True
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "rematch", "rematch"),
        key("p", "choose('replay')", "replay and review"),
        key("g", "choose('ghosts')", "race this"),
        key("down", "scroll(1)"),
        key("up", "scroll(-1)"),
    ]
    chat_in_view = True

    def __init__(self, match: Seat | Spectator, *, come_along: bool) -> None:
        super().__init__()
        self.match = match
        self._come_along = come_along
        self._first = 0

    def match_changed(self) -> None:
        super().match_changed()
        if self._come_along and self.match.next_match:
            self.leave("rematch")

    def heading(self, width: int) -> Text:
        return spread(Text(f"Results of {self.match.code}", TITLE), self.status(), width)

    def body(self) -> ComposeResult:
        yield Sheet(self._sheet)

    def _sheet(self, width: int, height: int) -> list[Text]:
        match = self.match
        rows = standings.in_view(match.players[self._first :], match.client.player, height - 13)
        more = f"  ↑↓ all {match.total}" if len(rows) < match.total else ""
        facts = {
            "Par": match.par and f"{match.par} moves",
            "Seed": match.seed,
            "Replay": match.link,
            "Challenge": match.link._replace(challenge=True),
        }
        lines = [
            Text.assemble((self._verdict(), TITLE), "  ", _REASONS.get(match.reason or "", "")),
            Text(),
            Text(f"{more:<36}{'Time':>10}{'Home':>7}{'Moves':>8}{'To par':>9}", QUIET),
            *map(self._row, rows),
            Text(),
            *(
                Text.assemble((f"{label:<11}", QUIET), shown(str(fact)))
                for label, fact in facts.items()
                if fact
            ),
            Text(),
        ]
        return [*lines, *self.chat_lines(width, height - len(lines))]

    def _verdict(self) -> str:
        match = self.match
        if match.starts_at is None or not match.players:
            return "The race never started."
        if not isinstance(match, Seat):
            return f"{shown(match.players[0].name, 24)} wins."
        if match.you.place > 1:
            return f"You came {ordinal(match.you.place)} of {match.total}."
        if match.total == 1 and match.you.time is None:
            return f"You got {match.you.home} home."
        return "★  You win!"

    def _row(self, row: Player) -> Text:
        par = self.match.par
        time = standings.STOPPED.get(row.status) or clock(row.time or 0, tenths=True)
        # Par is for a whole game, so it says nothing of a sprint.
        to_par = against_par(row.moves, par) if par and row.home == CARDS_IN_GAME else ""
        return Text(
            f"{row.place:>4}  {standings.labelled(row, 30)}"
            f"{time:>10}{row.home:>7}{row.moves:>8}{to_par:>9}",
            TITLE if row.player == self.match.client.player else PLAIN,
        )

    def offers(self, action: str) -> bool:
        match = self.match
        if action == "rematch":
            return isinstance(match, Seat) or match.is_host or bool(match.next_match)
        return match.starts_at is not None if action == "choose" else super().offers(action)

    def action_scroll(self, step: int) -> None:
        self._first = max(0, min(self._first + step, self.match.total - 1))
        self.changed()

    def action_rematch(self) -> None:
        self._come_along = True
        if not self.match.next_match:
            self.request(self.match.rematch())
        self.match_changed()
