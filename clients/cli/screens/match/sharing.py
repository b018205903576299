"""What the lobby shows about its link: who can open it, and the link as a QR code."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from clients.cli.screens.reach import reach_of
from clients.cli.screens.session import Session
from clients.cli.screens.ui.dialogs import Dialog
from clients.cli.screens.ui.theme import BAD, QUIET
from race_server.support.qr import qr_lines


def reach_notice(url: str, session: Session) -> list[Text]:
    """Who can open a link, and how to widen that."""
    reach, command = reach_of(url), f"skippy {'race' if session.hosted else 'serve'}"
    if reach == "anyone":
        return [Text("Anyone with this link can open it.", QUIET)]
    if session.hosted and session.hosted.tunnel and not session.hosted.tunnel.end.url:
        down = "The tunnel is down, so friends are cut off. Its link will show here again."
        return [Text(down, BAD), Text(session.hosted.tunnel.problem, QUIET)]
    if reach == "network":
        lines = [f"It works on this network only. For anyone, use: {command} --share"]
    else:
        lines = [
            "It works on this computer only: a second player adds --profile NAME.",
            f"For anyone: {command} --share. Your network: {command} --host 0.0.0.0",
        ]
    return [Text(line, QUIET) for line in lines]


class QrCode(Dialog[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c,q,enter", "answer(None)", priority=True)]
    DEFAULT_CSS = "QrCode { background: $background; & > Static { width: auto; } }"

    def compose(self) -> ComposeResult:
        yield Static(Text("\n".join(qr_lines(self.question)), "#000000 on #ffffff"))
        yield Static(Text("esc: close", QUIET))
