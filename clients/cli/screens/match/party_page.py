"""A party's own page: its link, the evening's table, the season, the news and its chat."""

from typing import ClassVar, Literal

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
from clients.cli.screens.ui.attempts import attempt_table
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.standings import with_distinct_names
from clients.cli.screens.ui.theme import QUIET, STRONG, TITLE
from clients.cli.screens.ui.widgets import Sheet
from clients.cli.screens.ui.words import count, fact, shown
from clients.sdk import Seat, Spectator
from race_server.protocol.party import PartyState
from race_server.protocol.seasons import MembersDaily, NewsItem, PastSeason

_SheetName = Literal["tonight", "season", "news"]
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
        key("n", "whats_new", "news"),
        *SCROLL_KEYS,
        key("q,e,escape", "back", "back"),
    ]
    chat_in_view = True

    def __init__(self, match: Seat | Spectator) -> None:
        super().__init__()
        self.match = match
        self.STAGE: Stage = stage_of(match)
        self._next_match = match.next_match
        self._sheet_shown: _SheetName = "tonight"
        self._missed: list[NewsItem] = []
        self._daily: MembersDaily | None = None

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
        if state and self._sheet_shown == "season":
            return self._season_sheet(state, width, height)
        if self._daily and self._sheet_shown == "news":
            return self._news_sheet(self._daily, width, height)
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

    def _news_sheet(self, daily: MembersDaily, width: int, height: int) -> list[Text]:
        told = [shown(item.sentence.text) for item in self._missed] or ["Nothing has happened."]
        lines = [Text("Since you last came", STRONG)]
        lines += (part for each in told for part in Text(each).wrap(self.app.console, width))
        lines += [Text(), Text(f"The daily deal of {shown(daily.day)} among members", STRONG)]
        if daily.rows:
            lines += attempt_table(daily.rows, self.match.client.player)
        if not daily.played:
            lines.append(Text("You have yet to play it: skippy race --daily", QUIET))
        room = height - _CHAT_ROOM - 1
        hint = self.scroll_hint(len(lines), room)
        in_view = [*lines[self.first_row : self.first_row + room], hint]
        return [*in_view, *self.chat_lines(width, height - len(in_view))]

    def _about_table(self) -> Text:
        source = self.series or self.membership.state
        if source is None:
            return Text()
        earlier = f"Earlier series {self.series.series}: " if self.series else ""
        headline = earlier + outcomes.headline(source.outcome, source.table)
        return Text.assemble((headline, STRONG), "  ", outcomes.reasons(source.outcome))

    def offers(self, action: str) -> bool:
        is_tonight = self._sheet_shown == "tonight"
        if action in ("season", "tonight"):
            return bool(self.membership.state) and is_tonight == (action == "season")
        if action == "whats_new":
            return self.membership.party is not None
        if action == "replays":
            return bool(self.membership.state and self.membership.state.matches)
        if action == "earlier_series":
            state = self.membership.state
            return bool(state and state.past_series) and is_tonight
        return super().offers(action)

    def action_season(self) -> None:
        self._turn_to("season")

    def action_tonight(self) -> None:
        self._turn_to("tonight")

    def action_whats_new(self) -> None:
        self.request(self._read_news())

    async def _read_news(self) -> None:
        if party := self.membership.party:
            self._missed, self._daily = await party.news(), await party.daily()
            self._turn_to("news")

    def _turn_to(self, sheet: _SheetName) -> None:
        self._sheet_shown, self.first_row = sheet, 0
        self.changed()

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
