"""What the pages of a live match share: following its stage, its party and the host's tools."""

from dataclasses import replace
from typing import ClassVar, Literal

from rich.text import Text
from textual.binding import Binding, BindingType

from clients.cli.screens.match.tables import series_table, team_totals
from clients.cli.screens.party.chat import ChatPage
from clients.cli.screens.party.host_tools import HostTools, rivals_are_idle
from clients.cli.screens.party.invite import ASK_FOR_LINK, LONG_OUTAGE_SECONDS, LinkWatch, invite_of
from clients.cli.screens.party.people import people_of
from clients.cli.screens.party.recognition import PLAYED_BEFORE, RECOGNISE_KEY
from clients.cli.screens.ui import standings, teams
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.theme import BAD, GOOD, QUIET, TITLE
from clients.cli.screens.ui.words import clock, shown
from clients.sdk import Link, Player, Seat, Spectator
from clients.sdk.club_replies import Series, SeriesRow, TeamTotal

Stage = Literal["lobby", "countdown", "racing", "watching", "results", "closed"]
MatchOutcome = Literal[
    "next stage",
    "join",
    "watch",
    "bot",
    "rematch",
    "next round",
    "replay",
    "ghosts",
    "evening",
    "replays",
    "deals",
    "posted deal",
    "recognise",
]

# Each page lists these itself, after the keys that matter more on it.
CHAT_KEY = key("slash", "chat", "chat", "/")
PARTY_KEY = key("e", "evening", "evening")
DEALS_KEY = key("d", "deals", "deals")
SCROLL_KEYS = key("down", "scroll(1)"), key("up", "scroll(-1)")


def stage_of(match: Seat | Spectator) -> Stage:
    if match.closed:
        return "closed"
    if match.phase == "finished":
        return "results"
    if match.phase != "racing":
        return match.phase
    return "racing" if isinstance(match, Seat) and match.you.status == "racing" else "watching"


class MatchPage(ChatPage[MatchOutcome]):
    """Leaves by itself when the match moves on from `STAGE`. Set `membership` before showing it."""

    BINDINGS: ClassVar[list[BindingType]] = [RECOGNISE_KEY]
    STAGE: Stage
    series: Series | None = None
    first_row = 0

    def on_mount(self) -> None:
        self._last_host, self._last_said = self.match.host, self.match.chat[-1:]
        self._last_notice = self.match.notice
        self.link_watch = LinkWatch(self.match)
        self._stop_following = self.match.on_change(self.match_changed)
        self.match_changed()
        self.request(self._follow_party())
        # When a race starts, keys play cards. An unsent chat line is kept until `/`.
        self.restore_draft(go_on=self.STAGE not in ("countdown", "racing"))

    async def _follow_party(self) -> None:
        was_following = self.membership.party is not None
        await self.membership.follow(self.match)
        state = self.membership.state
        is_news = not was_following and self.STAGE in ("lobby", "results")
        if is_news and state and "play_deal" in state.may:
            self.tell("A posted deal is waiting for you. Press d.")

    def on_unmount(self) -> None:
        self._stop_following()

    def match_changed(self) -> None:
        match = self.match
        # A player who has been waiting may be in another window by now.
        waited = self.STAGE == "lobby" and not self.outcome.done()
        if waited and match.phase in ("countdown", "racing"):
            self.app.bell()
        if stage_of(match) != self.STAGE:
            self.leave("next stage")
        if (said := match.chat[-1:]) != self._last_said:
            self._last_said = said
            if self.membership.visible_lines(said) and not self.chat_in_view:
                self.tell(standings.chat_line(said[0], match.players))
        if match.notice and match.notice is not self._last_notice:
            self._last_notice = match.notice
            self.tell(match.notice.text)
        if match.host != self._last_host:
            self._last_host = match.host
            self._announce_host()
        if self.link_watch.has_dropped():
            self.set_timer(LONG_OUTAGE_SECONDS + 1, self.changed)
        if self.link_watch.has_moved() and match.is_host:
            self.tell(
                "The invite link has changed. Copy the new one under @, and send it."
                if self.link_watch.is_public
                else "The tunnel is down, so friends are cut off. Opening it again."
            )
        self.changed()

    def tick(self) -> None:
        super().tick()
        if not self.membership.knows_of_recognition and self.offers("recognise"):
            self.membership.knows_of_recognition = True
            self.tell(PLAYED_BEFORE)

    def _announce_host(self) -> None:
        for person in people_of(self.match, self.membership):
            if person.player == self.match.host:
                own = person.player == self.match.client.player
                who = "You are" if own else f"{shown(person.name, 30)} is"
                stands_in = person.player not in (self.match.owner, *self.match.cohosts)
                self.tell(f"{who} {'standing in as host' if stands_in else 'the host now'}.")

    @property
    def tools(self) -> HostTools:
        return HostTools(self, self.match, self.membership)

    @property
    def rows(self) -> list[Player]:
        return standings.with_distinct_names(self.match.players)

    @property
    def invite(self) -> Link:
        return invite_of(self.match)

    async def fetch_series(self) -> None:
        origin = self.match.origin
        if origin["kind"] == "series" and origin["ref"]:
            self.series = await self.match.client.club.series(origin["ref"])

    @property
    def overall(self) -> list[SeriesRow]:
        """The table of the series, or else of the evening."""
        source = self.series or self.membership.state
        return source.table if source else []

    @property
    def overall_teams(self) -> list[TeamTotal]:
        source = self.series or self.membership.state
        return (source and source.teams) or []

    def overall_table(self, width: int, room: int) -> list[Text]:
        """A heading and up to `room` rows, from where the player has scrolled to."""
        if not self.overall:
            return []
        own, state = self.match.client.player, self.membership.state
        title = "Series" if self.series or (state and state.rounds) else "The evening"
        own_team = standings.team_of(self.overall, own)
        first = team_totals(self.overall_teams[: max(2, room - 1)], own_team, width)
        rows = self.scrolled(standings.with_distinct_names(self.overall), max(1, room - len(first)))
        heading, *lines = series_table(rows, own, width, title)
        return [heading, *first, *lines]

    def scrolled(self, rows: list[standings.Row], room: int) -> list[standings.Row]:
        first = max(0, min(self.first_row, len(rows) - room))
        return standings.in_view(rows[first:], self.match.client.player, room)

    def scroll_hint(self, longest: int, room: int) -> Text:
        """The line under the lists. It also stops the scrolling at their end."""
        self.first_row = max(0, min(self.first_row, longest - room))
        return Text("      ↑↓ shows the rest" if longest > room else "", QUIET)

    def title_text(self, code: str) -> str:
        state = self.membership.state
        title = f"{shown(state.title, 34)} · " if state and state.title else ""
        return title + self._race_name(code)

    def _race_name(self, code: str) -> str:
        match, series = self.match, self.series
        if series:
            number = [*series.matches, match.code].index(match.code) + 1
            return f"Round {min(number, series.rounds)} of {series.rounds}"
        if match.origin["kind"] == "posted":
            return "Posted deal"
        if match.origin["kind"] == "daily":
            return f"Daily deal {shown(match.origin['ref'])}"
        return f"{'Quick race' if match.origin['kind'] == 'quick' else 'Race'} {code}"

    def status(self) -> Text:
        """For the right of the title: the connection if it is down, else the audience."""
        if not self.match.live:
            return Text("reconnecting…", BAD)
        return Text(f"{self.match.spectators} watching" if self.match.spectators else "", QUIET)

    def race_clock(self) -> Text:
        match, now = self.match, self.match.client.now()
        left = (match.ends_at or now) - now
        return Text.assemble(
            (clock(now - (match.starts_at or now)), TITLE),
            (f"  {clock(left + 999)} left", BAD if left < 60_000 else QUIET),
        )

    def team_lines(self, marked: str, width: int) -> list[Text]:
        return teams.table(self.match.teams, standings.team_of(self.match.players, marked), width)

    def side_panel(self, rows: list[Player], marked: str, width: int, height: int) -> list[Text]:
        lines, rank_by = self.team_lines(marked, width), self.match.settings.rank_by
        lines += standings.side(rows, marked, rank_by, width, height - 8 - len(lines))
        return [*lines, Text(), *self.chat_lines(width, height - len(lines) - 1)]

    def news(self, width: int) -> Text:
        if news := super().news(width):
            return news
        if self.link_watch.may_be_dead:
            return Text(ASK_FOR_LINK, BAD)
        if rivals_are_idle(self.match):
            return Text("Nobody has moved for a while. @ ends the race.", GOOD)
        return news

    def offers(self, action: str) -> bool:
        match = self.match
        if action == "join":
            return isinstance(match, Spectator) and "join" in match.may
        if action == "host":
            return self.tools.available or rivals_are_idle(match)
        if action == "deals":
            state = self.membership.state
            return bool(state and (state.deals or "post_deal" in state.may))
        if action == "recognise":
            return "ask_recognition" in match.may and not match.tournament
        if action == "evening":
            return self.membership.party is not None
        return super().offers(action)

    def listed_keys(self) -> tuple[Binding, ...]:
        """Tells a player who has finished when they may end the race."""
        keys = super().listed_keys()
        if self.STAGE != "watching":
            return keys
        label = (
            "end race"
            if not self.tools.available
            else "host, end race"
            if "end" in self.match.may
            else "host"
        )
        return tuple(replace(x, description=label) if x.action == "host" else x for x in keys)

    def action_join(self) -> None:
        self.leave("join")

    def action_deals(self) -> None:
        self.leave("deals")

    def action_recognise(self) -> None:
        self.leave("recognise")

    def action_evening(self) -> None:
        self.leave("evening")

    def action_scroll(self, step: int) -> None:
        self.first_row = max(0, self.first_row + step)
        self.changed()

    def action_copy_invite(self) -> None:
        self.copy(str(self.invite))

    async def action_host(self) -> None:
        await (self.tools.open() if self.tools.available else self.tools.end())
