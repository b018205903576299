"""A party's own page: its link, the evening's table, its chat and the way to its replays."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.screens.match.page import (
    CHAT_KEY,
    DEALS_KEY,
    SCROLL_KEYS,
    MatchPage,
    Stage,
    stage_of,
)
from clients.cli.screens.party.host_tools import HOST_KEY
from clients.cli.screens.party.people import people_of
from clients.cli.screens.ui import outcomes
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import STRONG, TITLE
from clients.cli.screens.ui.widgets import Sheet
from clients.cli.screens.ui.words import count, fact, shown
from clients.sdk import Seat, Spectator

_CHAT_ROOM = 5


class PartyPage(MatchPage):
    """Opens from a lobby or from results, and closes when the match enters its next stage."""

    BINDINGS: ClassVar[list[BindingType]] = [
        DEALS_KEY,
        key("p", "replays", "replays"),
        key("l", "earlier_series", "last series"),
        key("i", "copy_invite", "copy"),
        CHAT_KEY,
        HOST_KEY,
        *SCROLL_KEYS,
        key("q,e,escape", "back", "back"),
    ]
    chat_in_view = True

    def __init__(self, match: Seat | Spectator) -> None:
        super().__init__()
        self.match = match
        self.STAGE: Stage = stage_of(match)
        self._next_match = match.next_match

    def match_changed(self) -> None:
        super().match_changed()
        if self.match.next_match != self._next_match:
            self.leave("next stage")

    def heading(self, width: int) -> Text:
        state = self.membership.state
        title = shown(state.title) if state and state.title else "The evening"
        return spread(Text(title, TITLE), self.status(), width)

    def body(self) -> ComposeResult:
        yield Sheet(self._sheet)

    def _sheet(self, width: int, height: int) -> list[Text]:
        people, state = people_of(self.match, self.membership), self.membership.state
        lines = [
            fact("Invite", str(self.invite)),
            fact("Hosts", shown(", ".join(x.label() for x in people if x.role), width - 11)),
            fact("Here", shown(", ".join(x.name for x in people if x.here), width - 11)),
            fact("Replays", count(len(state.matches) if state else 0, "race")),
            Text(),
        ]
        lines += [*self._about_table().wrap(self.app.console, width)]
        room = height - len(lines) - _CHAT_ROOM - 2
        lines += self.overall_table(width, room)
        lines.append(self.scroll_hint(len(self.overall_teams) + len(self.overall), room))
        return [*lines, *self.chat_lines(width, height - len(lines))]

    def _about_table(self) -> Text:
        source = self.series or self.membership.state
        if source is None:
            return Text()
        earlier = f"Earlier series {self.series.series}: " if self.series else ""
        headline = earlier + outcomes.headline(source.outcome, source.table)
        return Text.assemble((headline, STRONG), "  ", outcomes.reasons(source.outcome))

    def offers(self, action: str) -> bool:
        if action == "replays":
            return bool(self.membership.state and self.membership.state.matches)
        if action == "earlier_series":
            return bool(self.membership.state and self.membership.state.past_series)
        return super().offers(action)

    def action_earlier_series(self) -> None:
        self.request(self._show_earlier_series())

    async def _show_earlier_series(self) -> None:
        """Goes one series back, and from the oldest to the current one."""
        codes = self.membership.state.past_series if self.membership.state else []
        if self.series and self.series.series in codes:
            codes = codes[: codes.index(self.series.series)]
        self.series = await self.match.client.club.series(codes[-1]) if codes else None

    def action_replays(self) -> None:
        self.leave("replays")

    def action_back(self) -> None:
        self.leave("next stage")
