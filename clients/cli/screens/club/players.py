"""The leaderboard, and a player's profile and history."""

from datetime import datetime
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.listing import Listing, Rows
from clients.cli.screens.ui.outcomes import is_win
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.reporting import REPORT_KEY, ask_to_report
from clients.cli.screens.ui.standings import with_distinct_names
from clients.cli.screens.ui.theme import GOOD, QUIET, TITLE
from clients.cli.screens.ui.widgets import bar_chart
from clients.cli.screens.ui.words import (
    against_par,
    clock,
    column,
    count,
    fact,
    ordinal,
    shown,
)
from clients.sdk import Client
from clients.sdk.club_replies import LeaderboardRow, PastMatch, Profile, Rival
from engine.game import CARDS_IN_GAME

_CHART_HEIGHT = 4


class Leaderboard(Listing[LeaderboardRow]):
    COLUMNS = f"{'':<40}{'Rating':<7}{'Rated races':>13}"
    WHEN_EMPTY = "Nobody is listed yet: that takes about 20 ranked races."
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "open", "profile")]

    def __init__(self, rows: Rows[LeaderboardRow], own: LeaderboardRow | None) -> None:
        super().__init__(rows)
        self._own = own

    def heading(self, width: int) -> Text:
        return spread(Text("Leaderboard", TITLE), Text("settled ratings", QUIET), width)

    def above(self, width: int) -> list[Text]:
        if not (own := self._own):
            return []
        return [Text(f"You are {ordinal(own.place)}, rated {own.rating}", GOOD), Text()]

    def lines(self) -> list[str]:
        own = self._own and self._own.player
        return [
            f"{row.place:>4}  {column(row.name, 34, ' (you)' * (row.player == own))}"
            f"{row.rating:<7}{row.races:>13}"
            for row in with_distinct_names(self.rows.loaded)
        ]


class ProfilePage(Listing[Rival]):
    COLUMNS = f" {'Head to head':<32}{'Won':>6}{'Lost':>6}"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("h", "choose('history')", "history"),
        key("n", "manage('rename')", "change name"),
        key("l", "manage('link')", "link a device"),
        key("enter", "open", "profile"),
        REPORT_KEY,
    ]

    def __init__(self, profile: Profile, rivals: Rows[Rival], client: Client) -> None:
        super().__init__(rivals)
        self._profile, self._club = profile, client.club
        self._own = profile.player == client.player

    def heading(self, width: int) -> Text:
        profile = self._profile
        name = Text.assemble((shown(profile.name, 40), TITLE), (f"#{profile.player[:4]}", QUIET))
        return spread(name, Text("you" * self._own, QUIET), width)

    def above(self, width: int) -> list[Text]:
        profile = self._profile
        best = [
            f"{clock(best.time, tenths=True)}"
            + ("" if best.goal == CARDS_IN_GAME else f" to {best.goal}")
            for best in profile.best
        ]
        return [
            fact("Won", f"{profile.wins} of {count(profile.races, 'race')}"),
            fact("Best", "  ·  ".join(best) or "no finish on a secret deal yet"),
            *self._trend(width - 32),
            fact("Streak", f"{count(profile.streak, 'day')} of the daily deal"),
            fact("Rating", self._rating()),
            *self._chart(width - 12),
            Text(),
        ]

    def _trend(self, width: int) -> list[Text]:
        """Charts only the races with the same goal as the latest, so that times compare."""
        trend = self._profile.trend
        finishes = [each for each in trend if each.goal == trend[-1].goal][-width:]
        with_par = [(each.moves, each.par) for each in finishes if each.par]
        lines = []
        if len(finishes) > 1:
            times = [each.time for each in finishes]
            lines.append(fact("Times", f"{_spark(times)}  {clock(times[0])} to {clock(times[-1])}"))
        if len(with_par) > 1:
            ends = f"{against_par(*with_par[0])} to {against_par(*with_par[-1])}"
            lines.append(fact("Over par", f"{_spark([a - b for a, b in with_par])}  {ends}"))
        return lines

    def _rating(self) -> str:
        profile = self._profile
        if profile.rating is None:
            return "none yet: only quick and ranked races are rated"
        place = f", {ordinal(profile.place)} on the leaderboard" if profile.place else ""
        return f"{profile.rating}{' (provisional)' * profile.provisional}{place}"

    def _chart(self, width: int) -> list[Text]:
        ratings = [value for _, value in self._profile.chart][-width:]
        if len(ratings) < 2:
            return []
        low, high = min(ratings), max(ratings)
        each = min(4, width // len(ratings))
        fractions = [(value - low) / max(1, high - low) for value in ratings for _ in range(each)]
        labels = [high, *[""] * (_CHART_HEIGHT - 2), low]
        return [
            Text.assemble((f"{label:>9}  ", QUIET), (line, GOOD))
            for label, line in zip(labels, bar_chart(fractions, _CHART_HEIGHT), strict=True)
        ]

    def lines(self) -> list[str]:
        rivals = with_distinct_names(self.rows.loaded)
        return [f" {column(row.name, 32)}{row.wins:>6}{row.losses:>6}" for row in rivals]

    def offers(self, action: str) -> bool:
        if action in ("manage", "report"):
            return self._own == (action == "manage")
        return super().offers(action)

    async def action_report(self) -> None:
        name, player = shown(self._profile.name, 28), self._profile.player
        choices = [(name, player, "name"), (name, player, "cheating")]
        await ask_to_report(self, choices, self._club.report)

    def action_manage(self, what: str) -> None:
        self.leave(what)


class History(Listing[PastMatch]):
    COLUMNS = f" {'When':<18}{'Kind':<9}{'Place':>7}{'Result':>10}{'Rating':>8}  Against"
    WHEN_EMPTY = "No finished matches yet."
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "open", "replay")]

    def __init__(self, rows: Rows[PastMatch], name: str) -> None:
        super().__init__(rows)
        self._whose = name

    def heading(self, width: int) -> Text:
        return Text(f"Matches of {shown(self._whose, 40)}", TITLE)

    def lines(self) -> list[str]:
        return list(map(_history_line, self.rows.loaded))

    def action_open(self) -> None:
        if self.rows.chosen.match:
            super().action_open()
        else:
            self.tell("That match has no replay for you: it is private, or gone.", bad=True)


def _spark(values: list[int]) -> str:
    low, high = min(values), max(values)
    return bar_chart([(value - low) / max(1, high - low) for value in values])[0]


def _history_line(match: PastMatch) -> str:
    when = datetime.fromtimestamp(match.at / 1000).strftime("%Y-%m-%d %H:%M")
    outcome = (
        f"{match.home} home"
        if match.time is None
        else clock(match.time + match.penalty, tenths=True)
    )
    if match.ended in ("stopped", "removed"):
        outcome = match.ended
    kind = "practice" if match.practice else match.kind
    place = f"{'★' * is_win(match.result)}{match.place}/{match.total}"
    change = "" if match.change is None else f"{match.change:+}"
    return (
        f" {when:<18}{column(kind, 9)}{place:>7}"
        f"{'too fast' if match.too_fast else outcome:>10}{change:>8}"
        f"  {shown(', '.join(match.against))}"
    )
