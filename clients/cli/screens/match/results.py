"""After the finish: the standings, what they did to ratings and boards, and what to do next."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.screens.match.page import CHAT_KEY, DEALS_KEY, PARTY_KEY, SCROLL_KEYS, MatchPage
from clients.cli.screens.match.splits import split_lines
from clients.cli.screens.match.tables import (
    early_review,
    own_daily_result,
    race_table,
    text_to_share,
)
from clients.cli.screens.party.host_tools import HOST_KEY
from clients.cli.screens.ui import outcomes, teams
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.standings import team_of
from clients.cli.screens.ui.theme import BAD, QUIET, TITLE
from clients.cli.screens.ui.widgets import Sheet
from clients.cli.screens.ui.words import clock, count, fact, ordinal, shown
from clients.sdk import Link, Seat, Spectator, TeamRow
from clients.sdk.club_replies import Daily, RatingChange, Series, TeamTotal

# The results that neither the table nor the reasons tell.
_WORTH_SAYING = ("result_uncounted", "result_first_without_team")
_CHAT_ROOM = 3
_LINES_OF_EXPLANATION = 2
_MORE = "…  w why"


class Results(MatchPage):
    """With `follow_rematch`, someone else's rematch takes this player there too."""

    STAGE = "results"
    DEAF_AT_FIRST = True
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "present", "to the present"),
        key("r", "next_round", "next round"),
        key("r", "rematch", "rematch"),
        key("p", "choose('replay')", "replay"),
        PARTY_KEY,
        CHAT_KEY,
        HOST_KEY,
        key("g", "race", "race the replay"),
        key("i", "copy", "copy"),
        key("w", "why", "why"),
        DEALS_KEY,
        *SCROLL_KEYS,
    ]
    chat_in_view = True

    def __init__(self, match: Seat | Spectator, *, follow_rematch: bool) -> None:
        super().__init__()
        self.match = match
        self._follow_rematch = follow_rematch
        self._is_daily = match.origin["kind"] == "daily"
        self._ratings: dict[str, RatingChange] = {}
        self._unrated: list[Text] = []
        self._daily: Daily | None = None
        self._splits: list[str] = []
        self._review: list[Text] = []
        self._has_more = self._explains_all = False

    def on_mount(self) -> None:
        self.request(self._fetch_consequences())

    async def _fetch_consequences(self) -> None:
        match, club = self.match, self.match.client.club
        await self.fetch_series()
        if match.starts_at is not None:
            result = await club.result(match.code)
            self._ratings = {each.player: each for each in result.players}
            self._unrated = [Text(result.note.text, QUIET)] if result.note else []
            splits = await club.splits(match.code)
            self._splits = split_lines(splits, match.client.player, match.settings.goal)
        if self._is_daily:
            self._daily = await club.daily(match.origin["ref"], limit=1)
            if "review" in match.may and not match.seed:
                self._review = early_review(await match.client.review(match.code, early=True))

    def match_changed(self) -> None:
        super().match_changed()
        if self._follow_rematch and self.match.next_match:
            self.leave("rematch")

    def heading(self, width: int) -> Text:
        status = Text() if self.match.live else self.status()
        return spread(Text(f"Results: {self.title_text(self.match.code)}", TITLE), status, width)

    def body(self) -> ComposeResult:
        yield Sheet(self._sheet)

    def _sheet(self, width: int, height: int) -> list[Text]:
        splits = (fact("Splits" * (not n), line) for n, line in enumerate(self._splits))
        notes = [*self._lost_moves(), *self._unrated, *splits, *self._facts()]
        facts = [part for line in notes for part in line.wrap(self.app.console, width)]
        lines = [*self._explanation(width), Text()]
        lines += self._tables(width, height - len(lines) - len(facts) - _CHAT_ROOM - 1)
        lines += [*facts, Text()]
        return lines if self._is_daily else [*lines, *self.chat_lines(width, height - len(lines))]

    def _explanation(self, width: int) -> list[Text]:
        """A long one is cut, to leave room for the tables, until the player asks for all of it."""
        text = Text.assemble((self._verdict(), TITLE), "  ", self._reason())
        lines = list(text.wrap(self.app.console, width))
        self._has_more = len(lines) > _LINES_OF_EXPLANATION
        if self._has_more and not self._explains_all:
            *lines, last = lines[:_LINES_OF_EXPLANATION]
            last.truncate(width - len(_MORE))
            lines.append(last + Text(_MORE, QUIET))
        return lines

    @property
    def _ended_series(self) -> Series | None:
        """The series, if this was its last round."""
        series = self.series
        return series if series and series.finished and series.match == self.match.code else None

    def _verdict(self) -> str:
        match, own = self.match, self.match.client.player
        if series := self._ended_series:
            cheer = outcomes.cheer(series.table, own, " the series")
            return cheer or outcomes.headline(series.outcome, series.table)
        if isinstance(match, Seat) and match.total == 1 and match.starts_at is not None:
            return f"You got {match.you.home} home." if match.you.time is None else "★  All home!"
        prize = " the round" * (match.origin["kind"] == "series")
        return outcomes.cheer(match.players, own, prize) or self._headline()

    def _headline(self) -> str:
        outcome = self.match.outcome
        return outcomes.headline(outcome, self.match.players) if outcome else ""

    def _reason(self) -> str:
        match, own = self.match, self.match.client.player
        parts = [outcomes.reasons(match.outcome) if match.outcome else ""]
        if series := self._ended_series:
            parts = [outcomes.reasons(series.outcome), self._headline(), *parts]
        if match.outcome and (match.outcome.winners or match.outcome.winning_teams):
            row = next((row for row in match.players if row.player == own), None)
            if row and row.result and not outcomes.cheer([row], own):
                where = " in this round" * (match.origin["kind"] == "series")
                came = f"You came {ordinal(row.place)} of {match.total}{where}."
                parts.insert(
                    0,
                    f"{came} {shown(row.result.text)}."
                    if row.result.key in _WORTH_SAYING
                    else came,
                )
        return " ".join(filter(None, parts))

    def _tables(self, width: int, height: int) -> list[Text]:
        match, own = self.match, self.match.client.player
        # After one race, the evening's table would only say the same again.
        overall = bool(self.overall) and (bool(self.series) or len(self.overall[0].places) > 1)
        lines = self.team_lines(own, min(width, 47))
        totals = len(self.overall_teams) + len(self.overall)
        if lines and len(lines) + match.total + 3 + (totals + 2) * overall > height:
            lines, overall = self._teams_in_brief(width, overall=overall), False
            height -= bool(self._ratings)
        height -= len(lines)
        room = max(2, height // (2 if overall else 1) - 2)
        title = "This round" * (match.origin["kind"] == "series")
        rows = self.scrolled(self.rows, room)
        lines += race_table(rows, own, match.par, self._ratings, title, match.settings.goal)
        lines.append(self.scroll_hint(max(match.total, totals * overall), room))
        return [*lines, *self.overall_table(width, room), Text()] if overall else lines

    def _teams_in_brief(self, width: int, *, overall: bool) -> list[Text]:
        """One line for each team table, to leave room for the players. `e` shows them in full."""
        own = team_of(self.match.players, self.match.client.player)
        tables: dict[str, Sequence[TeamRow | TeamTotal]] = {"This race": self.match.teams}
        if overall and self.overall_teams:
            tables["Series" if self.series else "Evening"] = self.overall_teams
        lines = []
        for title, rows in tables.items():
            label = fact(title, "")
            lines.append(label + teams.line(rows, own, width - label.cell_len))
        return [*lines, Text()]

    def _lost_moves(self) -> list[Text]:
        if not (isinstance(self.match, Seat) and self.match.lost):
            return []
        return [Text(f"{count(self.match.lost, 'move')} of yours did not reach the result.", BAD)]

    def _facts(self) -> list[Text]:
        match = self.match
        if self._daily and not match.seed:
            return [*self._review, *own_daily_result(self._daily)]
        if self.series:
            return [fact("Invite", str(self.invite))]
        if not match.seed or match.starts_at is None:
            return [fact("Invite", str(self.invite))] if match.party else []
        return [
            *([fact("Par", count(match.par, "move"))] if match.par else []),
            fact("Seed", match.seed),
            fact("Replay", str(match.link)),
            *([fact("Challenge", str(self._challenge))] if self._challenge else []),
        ]

    def news(self, width: int) -> Text:
        following = self.match.next_race
        if (news := super().news(width)) or following is None or following.phase == "finished":
            return news
        if following.phase == "racing":
            return Text("The next race is on. r goes there.")
        if starts_at := following.starts_at or following.auto_start_at:
            left = clock(max(0, starts_at - self.match.client.now()) + 999)
            return Text(f"The next race starts in {left}. r goes there.", TITLE)
        return Text("The next race is open. r goes there.")

    def offers(self, action: str) -> bool:
        match = self.match
        rounds_left = bool(self.series and not self.series.finished)
        offered = self.membership.state.may if self.membership.state else ()
        return {
            "present": bool(match.next_match),
            "next_round": rounds_left and "next_round" in offered and not match.next_match,
            "rematch": "rematch" in match.may and not (rounds_left or match.next_match),
            "choose": match.starts_at is not None and "record" in match.may,
            "race": "challenge" in match.may,
            "why": self._has_more,
        }.get(action, super().offers(action))

    @property
    def _challenge(self) -> Link | None:
        return self.match.link._replace(kind="challenge") if "challenge" in self.match.may else None

    def action_why(self) -> None:
        self._explains_all = not self._explains_all
        self.changed()

    def action_race(self) -> None:
        self.leave("ghosts")

    def action_present(self) -> None:
        self.leave("rematch")

    def action_next_round(self) -> None:
        self.leave("next round")

    def action_rematch(self) -> None:
        self.leave("rematch")

    def action_copy(self) -> None:
        link = self.invite if self.series else self._challenge or self.invite
        self.copy((self._daily and text_to_share(self._daily)) or str(link))
