"""A party's own page: its link, the evening's table, the season, its chat and its replays."""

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
from clients.cli.screens.match.tables import season_table
from clients.cli.screens.party.host_tools import HOST_KEY
from clients.cli.screens.party.people import people_of
from clients.cli.screens.ui import outcomes
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.standings import with_distinct_names
from clients.cli.screens.ui.theme import QUIET, STRONG, TITLE
from clients.cli.screens.ui.widgets import Sheet
from clients.cli.screens.ui.words import count, fact, shown
from clients.sdk import Seat, Spectator
from race_server.protocol.party import PartyState
from race_server.protocol.seasons import PastSeason

_CHAT_ROOM = 5
_LINES_OF_CHAMPIONS = 3


def _champions(season: PastSeason) -> str:
    names = ", ".join(shown(champion.name) for champion in season.champions)
    return f"{names} (season {season.number})"


class PartyPage(MatchPage):
    """Opens from a lobby or from results, and closes when the match enters its next stage."""

    BINDINGS: ClassVar[list[BindingType]] = [
        DEALS_KEY,
        key("s", "season", "season"),
        key("s", "tonight", "tonight"),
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
        self._shows_season = False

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
        if state and self._shows_season:
            return self._season_sheet(state, width, height)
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

    def _season_sheet(self, state: PartyState, width: int, height: int) -> list[Text]:
        current, own = state.current_season, self.match.client.player
        notes = Text(shown(" ".join(note.text for note in current.notes)), QUIET)
        lines = [*notes.wrap(self.app.console, width)]
        if state.past_seasons:
            champions = Text("; ".join(map(_champions, reversed(state.past_seasons))))
            wrapped = (fact("Champions", "") + champions).wrap(self.app.console, width)
            lines += list(wrapped)[:_LINES_OF_CHAMPIONS]
        room = height - len(lines) - _CHAT_ROOM - 3
        rows = self.scrolled(with_distinct_names(state.season), room)
        lines += [Text(), *season_table(rows, own, f"Season {current.number}")]
        lines.append(self.scroll_hint(len(state.season), room))
        return [*lines, *self.chat_lines(width, height - len(lines))]

    def _about_table(self) -> Text:
        source = self.series or self.membership.state
        if source is None:
            return Text()
        earlier = f"Earlier series {self.series.series}: " if self.series else ""
        headline = earlier + outcomes.headline(source.outcome, source.table)
        return Text.assemble((headline, STRONG), "  ", outcomes.reasons(source.outcome))

    def offers(self, action: str) -> bool:
        if action in ("season", "tonight"):
            return bool(self.membership.state) and self._shows_season == (action == "tonight")
        if action == "replays":
            return bool(self.membership.state and self.membership.state.matches)
        if action == "earlier_series":
            state = self.membership.state
            return bool(state and state.past_series) and not self._shows_season
        return super().offers(action)

    def action_season(self) -> None:
        self._shows_season, self.first_row = not self._shows_season, 0
        self.changed()

    action_tonight = action_season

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
