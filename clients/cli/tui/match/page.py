"""What the pages of a live match share: following its stage, chat and the host's controls."""

from collections.abc import Awaitable, Callable
from typing import ClassVar, Literal

from rich.text import Text

from clients.cli.tui.ui import standings
from clients.cli.tui.ui.bindings import key
from clients.cli.tui.ui.dialogs import Ask, Choose, Confirm
from clients.cli.tui.ui.look import BAD, QUIET, STRONG, TITLE
from clients.cli.tui.ui.page import Page
from clients.cli.tui.ui.words import clock, shown
from clients.sdk import Link, Player, Seat, Spectator
from clients.sdk.club_replies import Series

Stage = Literal["lobby", "countdown", "racing", "watching", "results", "closed"]
MatchOutcome = Literal[
    "next stage", "join", "watch", "bot", "rematch", "next round", "replay", "ghosts"
]

# Each page lists these itself, after the keys that matter more on it.
CHAT_KEY = key("slash", "chat", "chat", "/")
HOST_KEY = key("at", "host", "host", "@")


def stage_of(match: Seat | Spectator) -> Stage:
    if match.closed:
        return "closed"
    if match.phase == "finished":
        return "results"
    if match.phase != "racing":
        return match.phase
    return "racing" if isinstance(match, Seat) and match.you.status == "racing" else "watching"


class MatchPage(Page[MatchOutcome]):
    """Leaves by itself when the match moves on from `STAGE`."""

    STAGE: ClassVar[Stage]
    match: Seat | Spectator
    series: Series | None = None

    def on_mount(self) -> None:
        self._last_said = self.match.chat[-1:]
        self._stop_following = self.match.on_change(self.match_changed)
        self.match_changed()

    def on_unmount(self) -> None:
        self._stop_following()

    def match_changed(self) -> None:
        if stage_of(self.match) != self.STAGE:
            self.leave("next stage")
        if (said := self.match.chat[-1:]) != self._last_said:
            self._last_said = said
            if said and not self.chat_in_view:
                self.tell(standings.chat_line(said[0], self.match.players))
        self.changed()

    @property
    def chat_in_view(self) -> bool:
        return self.has_class("-wide")

    @property
    def rows(self) -> list[Player]:
        return standings.told_apart(self.match.players)

    @property
    def invite(self) -> Link:
        """For a round of a series, the link that lasts through them all."""
        link, origin = self.match.link, self.match.origin
        return (
            link._replace(code=origin["ref"], series=True) if origin["kind"] == "series" else link
        )

    async def fetch_series(self) -> None:
        if self.invite.series:
            self.series = await self.match.client.club.series(self.invite.code)

    def title_text(self) -> str:
        match, series = self.match, self.series
        if series:
            number = [*series.matches, match.code].index(match.code) + 1
            return f"Round {min(number, series.rounds)} of {series.rounds}"
        if match.origin["kind"] == "daily":
            return f"Daily deal {shown(match.origin['ref'])}"
        return f"{'Quick race' if match.origin['kind'] == 'quick' else 'Race'} {match.code}"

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

    def chat_lines(self, width: int, height: int) -> list[Text]:
        said = (standings.chat_line(line, self.match.players) for line in self.match.chat[-height:])
        lines = [part for line in said for part in line.wrap(self.app.console, width)]
        return [Text("Chat", STRONG), *(lines[-max(1, height - 1) :] or [Text("/ to talk", QUIET)])]

    def side_panel(self, rows: list[Player], marked: str, width: int, height: int) -> list[Text]:
        lines = standings.side(rows, marked, self.match.settings.goal, width, height - 8)
        return [*lines, Text(), *self.chat_lines(width, height - len(lines) - 1)]

    def offers(self, action: str) -> bool:
        if action == "join":
            return isinstance(self.match, Spectator) and not self.match.locked
        if action == "host":
            return self.match.is_host and self.match.phase != "finished"
        return super().offers(action)

    def action_join(self) -> None:
        self.leave("join")

    async def action_chat(self) -> None:
        await self.ask(Ask("Say"), lambda text: self.request(self.match.say(text)))

    async def action_host(self) -> None:
        match = self.match
        lock = "Unlock: let new players in" if match.locked else "Lock: no new players"
        controls: list[tuple[str, Callable[[], object]]] = [
            (lock, lambda: self.request(match.lock(not match.locked))),
            ("Remove a player", lambda: self._pick_other("Remove", match.kick, people_only=False)),
            ("Make someone else the host", lambda: self._pick_other("New host", match.hand_over)),
            ("End the race now", self._end),
        ]
        await self.ask(Choose("Host", controls), lambda control: control())

    async def _pick_other(
        self, question: str, act: Callable[[str], Awaitable[None]], people_only: bool = True
    ) -> None:
        others = [
            (standings.labelled(row, 40), row.player)
            for row in self.rows
            if row.player != self.match.host and (row.kind == "person" or not people_only)
        ]
        if others:
            await self.ask(Choose(question, others), lambda player: self.request(act(player)))
        else:
            self.tell("Nobody else is here.", bad=True)

    async def _end(self) -> None:
        question = Confirm("End the race for everyone?")
        await self.ask(question, lambda _: self.request(self.match.end()))
