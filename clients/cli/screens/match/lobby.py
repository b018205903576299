"""Before the start: the invite, who is in, and the settings or a series' table."""

from collections.abc import Sequence
from itertools import zip_longest
from math import inf
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.profile.preferences import recall
from clients.cli.screens.board.lesson import LessonPage
from clients.cli.screens.match.handicap_choice import choose_handicap
from clients.cli.screens.match.page import CHAT_KEY, DEALS_KEY, PARTY_KEY, SCROLL_KEYS, MatchPage
from clients.cli.screens.match.settings import BOT_LEVELS, SETTINGS, Setting
from clients.cli.screens.match.sharing import QrCode, reach_notice
from clients.cli.screens.match.team_choice import choose_team
from clients.cli.screens.party.host_tools import HOST_KEY
from clients.cli.screens.party.people import people_of, role_of
from clients.cli.screens.party.recognition import PLAYED_BEFORE
from clients.cli.screens.session import Session
from clients.cli.screens.ui import teams
from clients.cli.screens.ui.bindings import key
from clients.cli.screens.ui.dialogs import Answer, Ask, LiveChoose
from clients.cli.screens.ui.page import spread
from clients.cli.screens.ui.theme import BAD, GOOD, QUIET, STRONG, TITLE, AsciiOnly
from clients.cli.screens.ui.widgets import Sheet
from clients.cli.screens.ui.words import clock, shown
from clients.sdk import Player, Seat, Spectator
from clients.sdk.club_replies import Pairing
from engine.game import CARDS_IN_GAME

_PLAYERS_WIDTH = 40


class Lobby(MatchPage):
    STAGE = "lobby"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,enter", "ready", "ready"),
        key("s", "start", "start"),
        key("m", "more_time", "more time"),
        key("j", "join", "join"),
        key("a", "team", "team"),
        key("b", "add_bot", "bot"),
        key("b", "race_a_bot", "race a bot"),
        CHAT_KEY,
        HOST_KEY,
        key("i", "copy_invite", "copy"),
        key("o", "settings", "options"),
        PARTY_KEY,
        *SCROLL_KEYS,
        key("c", "qr_code", "QR code"),
        key("n", "rename", "name"),
        key("v", "even_out", "even it out"),
        key("g", "handicap", "goals"),
        key("w", "watch", "just watch"),
        DEALS_KEY,
        key("t", "learn", "learn"),
    ]
    TOGGLE_KEYS = ("space", "enter")
    chat_in_view = True

    def __init__(self, match: Seat | Spectator, session: Session, pairing: Pairing | None) -> None:
        super().__init__()
        self.match = match
        self._session = session
        self._settings_seen, self._notice_seen = match.settings, match.notice
        self._newcomer = not recall("lesson")
        self._offer_bot_at = match.client.now() + (
            pairing.offer_bot_after * 1000 if pairing else inf
        )

    def on_mount(self) -> None:
        self.request(self.fetch_series())

    def match_changed(self) -> None:
        before, now = self._settings_seen, self.match.settings
        if now != before:
            self._settings_seen = now
            changed = (x for x in SETTINGS if x.value_in(now) != x.value_in(before))
            told = [f"{each.label}: {each.value_in(now)}." for each in changed]
            notice, seen, self._notice_seen = (
                self.match.notice,
                self._notice_seen,
                self.match.notice,
            )
            if notice and notice is not seen and notice.key == "terms_changed":
                told.append("Get ready again.")
            self.tell("  ".join(told))
        super().match_changed()

    def heading(self, width: int) -> Text:
        # The code that invites. Nobody is invited to a heat.
        code = self.match.code if self.match.tournament else self.invite.code
        left = Text(self.title_text(code), TITLE)
        if (goal := self.match.settings.goal) < CARDS_IN_GAME:
            left.append(f" · sprint to {goal}")
        left.append(" · fewest moves" * (self.match.settings.rank_by == "moves"))
        left.append(" · ranked" * self.match.settings.ranked)
        left.append("  locked" if self.match.locked and not self.match.tournament else "", BAD)
        return spread(left, self.status(), width)

    def body(self) -> ComposeResult:
        yield Sheet(self._sheet)

    def _sheet(self, width: int, height: int) -> list[Text]:
        offer = Text("First time? Press t, and learn in a minute while you wait.", GOOD)
        lines = [*self._invite(width), offer if self._newcomer else Text()]
        if self.match.settings.teams:
            lines[-1:] = Text(teams.RULE, QUIET).wrap(self.app.console, width)
        room = max(len(SETTINGS) + 1, height - len(lines) - 8)
        table = self.overall_table(width - _PLAYERS_WIDTH - 3, room) if self.series else []
        beside = table or self._settings()
        for left, right in zip_longest(self._players(room), beside, fillvalue=Text()):
            lines.append(Text.assemble(spread(left, Text(), _PLAYERS_WIDTH + 3), right))
        totals = len(self.overall_teams) + len(self.overall)
        longest = max(len(self.match.players), totals if table else 0)
        lines += filter(None, [self.scroll_hint(longest, room), self._unseated(width)])
        lines += [Text()] * (height - len(lines) > 3)
        return [*lines, *self.chat_lines(width, height - len(lines))]

    def _unseated(self, width: int) -> Text:
        people = people_of(self.match, self.membership)
        badges = {x.player: teams.badge(x.team) for x in self.match.awaited}
        unseated = (x for x in people if not x.seated and (x.here or x.role))
        names = ", ".join(badges.get(x.player, "") + x.label() for x in unseated)
        return Text(shown(f"Not seated: {names}", width) if names else "", QUIET)

    def _invite(self, width: int) -> list[Text]:
        link = self.invite
        lines = [
            Text.assemble(("Invite  ", STRONG), (shown(str(link)), TITLE)),
            Text("Friends open it in a browser, or run: skippy join LINK", QUIET),
            *reach_notice(link.server, self._session),
        ]
        if self.offers("recognise"):
            lines.append(Text(PLAYED_BEFORE))
        if (last := self._session.last_party) and last != link.code:
            earlier = self.match.client.link(last, "party")
            lines.append(Text.assemble(("Last party  ", STRONG), shown(str(earlier))))
            lines.append(Text(f"To carry on with it instead: skippy join {last} --share", QUIET))
        if self.match.origin["kind"] == "ghost" and self.match.origin["ref"]:
            challenge = self.match.client.link(self.match.origin["ref"], "challenge")
            lines.append(Text.assemble(("Challenge for later  ", STRONG), shown(str(challenge))))
        return [part for line in lines for part in line.wrap(self.app.console, width)]

    def _players(self, room: int) -> list[Text]:
        rows = self.scrolled(sorted(self.rows, key=lambda row: row.team or 0), room)
        return [Text(f"Players ({self.match.total})", STRONG), *map(self._player, rows)]

    def _player(self, row: Player) -> Text:
        own = row.player == self.match.client.player
        kind = {"bot": f"bot {row.level or ''}".strip(), "ghost": "ghost"}.get(row.kind)
        handicap = f"to {row.goal}" * (row.goal != self.match.settings.goal)
        notes = [
            handicap,
            "you" * own,
            role_of(row.player, self.match, self.membership),
            "hints" * row.hints,
            kind,
        ]
        state = ("✓ ready  ", GOOD) if row.ready else ("○ waiting", QUIET)
        if row.kind == "person" and not row.connected:
            state = ("○ away   ", BAD)
        name = (f"  {shown(teams.badge(row.team) + row.name, 18)} ", TITLE if own else Style())
        return Text.assemble(state, name, (", ".join(filter(None, notes)), QUIET))

    def _settings(self) -> list[Text]:
        match = self.match
        origin = "known" if match.seed_chosen else "secret"
        proof = {True: "winnable", False: "impossible to win", None: "not proven"}[match.proven]
        rows = [(each.label, each.value_in(match.settings)) for each in SETTINGS]
        rows.append(("Deal", f"{origin}, {proof}"))
        return [Text("Settings", STRONG), *(Text.assemble((f"{a:<18}", QUIET), b) for a, b in rows)]

    def news(self, width: int) -> Text:
        if self.match.auto_start_at is not None:
            advice = self._wait(self.match.auto_start_at, width)
        elif not isinstance(self.match, Seat):
            advice = "You are watching. The boards appear when the race starts."
        elif self.offers("race_a_bot"):
            advice = "No race yet. Wait on, or press b to race a bot instead."
        elif not self._hosted:
            advice = "Looking for a rival. The race starts as soon as one comes."
        elif self.match.total < 2 and "add_bot" in self.match.may:
            advice = "Waiting for a rival. b adds a bot, and s starts alone."
        elif self.match.lopsided and "even_out" in self.match.may:
            advice = "That race was lopsided. Press v to even it out, and space when ready."
        elif len(self.match.teams) == 1 and self.match.total > 1:
            advice = "Everyone is on one team, so no team can win. Press a to change."
        elif self.match.you.ready:
            advice = "You are ready. The race starts when everyone is."
        else:
            advice = "Press space when you are ready."
            advice += " For unequal players, v evens it out." * ("even_out" in self.match.may)
        return super().news(width) or Text(advice)

    @property
    def _hosted(self) -> bool:
        """False in a quick race, which starts with nobody saying that they are ready."""
        return bool(self.match.host or self.match.owner)

    def _wait(self, starts_at: int, width: int) -> str:
        match = self.match
        starts = f"Starts in {clock(starts_at - match.client.now() + 999)}"
        if isinstance(match, Seat) and match.you.player in match.waiting_for:
            return f"{starts}. Press space when you are ready."
        names = {person.player: person.name for person in people_of(match, self.membership)}
        awaited = ", ".join(names.get(player, "someone") for player in match.waiting_for)
        return shown(f"{starts}. Waiting for {awaited}." if awaited else f"{starts}.", width)

    def offers(self, action: str) -> bool:
        match, seated = self.match, isinstance(self.match, Seat)
        if action in ("start", "add_bot", "settings", "even_out"):
            return action in match.may
        waited = match.client.now() >= self._offer_bot_at
        return {
            "more_time": "start" in match.may and match.auto_start_at is not None,
            "ready": seated and "ready" in match.may,
            "watch": seated and self._hosted,
            "rename": seated,
            "handicap": "even_out" in match.may,
            "team": "team" in match.may or "balance_teams" in match.may,
            "race_a_bot": seated and waited and "add_bot" not in match.may,
        }.get(action, super().offers(action))

    def action_ready(self) -> None:
        if isinstance(self.match, Seat):
            self.request(self.match.ready(not self.match.you.ready))

    async def action_team(self) -> None:
        await choose_team(self)

    def action_even_out(self) -> None:
        self.request(self.match.even_out())

    async def action_handicap(self) -> None:
        await choose_handicap(self)

    async def action_learn(self) -> None:
        self._newcomer = False
        await LessonPage().cover(self.app)

    def action_start(self) -> None:
        self.request(self.match.start())

    def action_more_time(self) -> None:
        self.request(self.match.client.request("ready", match=self.match.code, ready=False))

    async def action_qr_code(self) -> None:
        if any(isinstance(x, AsciiOnly) for x in self.app.get_line_filters()):
            self.tell("A QR code can't be drawn in ASCII.", bad=True)
        else:
            await self.app.push_screen(QrCode(str(self.invite)))

    def action_watch(self) -> None:
        self.leave("watch")

    def action_race_a_bot(self) -> None:
        self.leave("bot")

    async def action_rename(self) -> None:
        question = Ask("Your name", self.match.client.name)
        await self.ask(question, lambda name: self.request(self._rename(name)))

    async def _rename(self, name: str) -> None:
        client = self.match.client
        self._session.remember_name(await client.club.rename(name))

    def _for_the_host(
        self, question: str, options: Sequence[tuple[str, Answer]]
    ) -> LiveChoose[Answer]:
        return LiveChoose(question, lambda: options if "settings" in self.match.may else [])

    async def action_add_bot(self) -> None:
        question = self._for_the_host("Add a bot", BOT_LEVELS)
        await self.ask(question, lambda level: self.request(self.match.add_bot(level)))

    async def action_settings(self) -> None:
        now = self.match.settings
        options = [(f"{each.label:<19}{each.value_in(now)}", each) for each in SETTINGS]
        await self.ask(self._for_the_host("Change a setting", options), self._change)

    async def _change(self, setting: Setting) -> None:
        values = setting.allowed_in(self.match.settings)
        options = [(setting.wording(value), {setting.field: value}) for value in values]
        question = self._for_the_host(setting.label, options)
        await self.ask(question, lambda change: self.request(self.match.configure(**change)))
