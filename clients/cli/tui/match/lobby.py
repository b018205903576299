"""Before the start: the invite, who is in, the settings, and then the countdown."""

import math
from itertools import zip_longest
from typing import ClassVar
from urllib.parse import urlsplit

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from clients.cli.tui.match.page import MatchPage
from clients.cli.tui.match.settings import BOT_LEVELS, SETTINGS, Setting
from clients.cli.tui.session import LOOPBACK
from clients.cli.tui.ui import standings
from clients.cli.tui.ui.dialogs import Choose, Confirm
from clients.cli.tui.ui.help import MOVING, key_table
from clients.cli.tui.ui.look import BAD, GOOD, QUIET, STRONG, TITLE
from clients.cli.tui.ui.page import key, spread
from clients.cli.tui.ui.widgets import Lines, Sheet
from clients.cli.tui.ui.words import shown
from clients.sdk import Player, Seat, Spectator

_PLAYERS_WIDTH = 40
_DIGITS = "75557 26227 71747 71717 55711 74717 74757 71111 75757 75717"


class Lobby(MatchPage):
    STAGE = "lobby"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,enter", "ready", "ready"),
        key("s", "start", "start"),
        key("b", "add_bot", "bot"),
        key("o", "settings", "settings"),
        key("i", "copy_invite", "copy"),
    ]
    chat_in_view = True

    def __init__(self, match: Seat | Spectator, *, own_server: bool) -> None:
        super().__init__()
        self.match = match
        self._own_server = own_server

    def heading(self, width: int) -> Text:
        left = Text.assemble(("Race ", QUIET), (self.match.code, TITLE))
        left.append("  locked" if self.match.locked else "", BAD)
        return spread(left, self.status(), width)

    def body(self) -> ComposeResult:
        yield Sheet(self._sheet)

    def _sheet(self, width: int, height: int) -> list[Text]:
        lines = [*self._invite(width), Text()]
        settings = self._settings()
        players = self._players(max(len(settings), height - len(lines) - 7))
        for left, right in zip_longest(players, settings, fillvalue=Text()):
            lines.append(Text.assemble(spread(left, Text(), _PLAYERS_WIDTH + 3), right))
        return [*lines, Text(), *self.chat_lines(width, height - len(lines) - 1)]

    def _invite(self, width: int) -> list[Text]:
        link = self.match.link
        lines = [
            Text.assemble(("Invite  ", STRONG), (shown(str(link)), TITLE)),
            Text("Friends open it in a browser, or run: skippy join LINK", QUIET),
        ]
        if urlsplit(link.server).hostname in (LOOPBACK, "localhost"):
            command = "race" if self._own_server else "serve"
            lines += [
                Text("It works on this computer only: a second player adds --profile NAME.", QUIET),
                Text(f"For friends on your network, use: skippy {command} --host 0.0.0.0", QUIET),
            ]
        if self.match.origin["kind"] == "ghost":
            challenge = link._replace(code=self.match.origin["ref"], challenge=True)
            lines.append(Text.assemble(("Challenge for later  ", STRONG), shown(str(challenge))))
        return [part for line in lines for part in line.wrap(self.app.console, width)]

    def _players(self, room: int) -> list[Text]:
        rows = standings.in_view(self.match.players, self.match.client.player, room - 1)
        return [Text(f"Players ({self.match.total})", STRONG), *map(self._player, rows)]

    def _player(self, row: Player) -> Text:
        own = row.player == self.match.client.player
        notes = ["you" * own, "host" * (row.player == self.match.host), standings.tag(row)]
        state = ("✓ ready  ", GOOD) if row.ready else ("○ waiting", QUIET)
        if row.kind == "person" and not row.connected:
            state = ("○ away   ", BAD)
        name = (f"  {shown(row.name, 18)} ", TITLE if own else Style())
        return Text.assemble(state, name, (", ".join(filter(None, notes)), QUIET))

    def _settings(self) -> list[Text]:
        match = self.match
        origin = "known" if match.seed_chosen else "secret"
        proof = {True: "winnable", False: "not proven", None: "not proven"}[match.proven]
        rows = [(each.label, each.value_in(match.settings)) for each in SETTINGS]
        rows.append(("Deal", f"{origin}, {proof}"))
        return [Text("Settings", STRONG), *(Text.assemble((f"{a:<18}", QUIET), b) for a, b in rows)]

    def news(self, width: int) -> Text:
        if not isinstance(self.match, Seat):
            advice = "You are watching. The boards appear when the race starts."
        elif self.match.total < 2 and self.match.is_host:
            advice = "Waiting for a rival. b adds a bot, and s starts alone."
        elif self.match.you.ready:
            advice = "You are ready. The race starts when everyone is."
        else:
            advice = "Press space when you are ready."
        return super().news(width) or Text(advice)

    def offers(self, action: str) -> bool:
        if action in ("start", "add_bot", "settings"):
            return self.match.is_host
        return isinstance(self.match, Seat) if action == "ready" else super().offers(action)

    def action_ready(self) -> None:
        if isinstance(self.match, Seat):
            self.request(self.match.ready(not self.match.you.ready))

    def action_start(self) -> None:
        self.request(self.match.start())

    def action_copy_invite(self) -> None:
        self.app.copy_to_clipboard(str(self.match.link))
        self.tell("Copied, if this terminal allows it. If not, hold shift and select the link.")

    async def action_add_bot(self) -> None:
        question = Choose("Add a bot", BOT_LEVELS)
        await self.ask(question, lambda level: self.request(self.match.add_bot(level)))

    async def action_settings(self) -> None:
        now = self.match.settings
        options = [(f"{each.label:<19}{each.value_in(now)}", each) for each in SETTINGS]
        await self.ask(Choose("Change a setting", options), self._change)

    async def _change(self, setting: Setting) -> None:
        options = [(setting.wording(value), {setting.field: value}) for value in setting.offered]
        question = Choose(setting.label, options)
        await self.ask(question, lambda change: self.request(self.match.configure(**change)))


class Countdown(MatchPage):
    STAGE = "countdown"

    def __init__(self, match: Seat | Spectator) -> None:
        super().__init__()
        self.match = match

    def heading(self, width: int) -> Text:
        return spread(Text("Get ready", TITLE), self.status(), width)

    def body(self) -> ComposeResult:
        yield Lines(self._count)

    def _count(self, width: int, height: int) -> list[Text]:
        seconds = math.ceil(((self.match.starts_at or 0) - self.match.client.now()) / 1000)
        keys = key_table(MOVING[:2]) if isinstance(self.match, Seat) else []
        blocks = _big(max(1, seconds)), [Text()] * 3, keys
        lines = [
            Text(" " * ((width - max(each.cell_len for each in block)) // 2)) + line
            for block in blocks
            for line in block
        ]
        return [*[Text()] * ((height - len(lines)) // 2), *lines]

    def offers(self, action: str) -> bool:
        return action != "chat" and super().offers(action)

    def action_back(self) -> None:
        self.call_later(self.ask, Confirm("Leave the race?"), lambda _: self.leave())


def _big(number: int) -> list[Text]:
    """Digits five rows high. In `_DIGITS`, each row is three bits."""
    glyphs = [_DIGITS.split()[int(digit)] for digit in str(number)]
    rows = ("0".join(f"{int(glyph[row]):03b}" for glyph in glyphs) for row in range(5))
    return [Text(row.replace("0", "  ").replace("1", "██"), TITLE) for row in rows]
