"""Shows the operator, on any page, who is asking to be recognised."""

import time
from datetime import datetime

from rich.text import Text

from clients.cli.screens.session import Desk
from clients.cli.screens.ui.page import EXPECTED_ERRORS, Page, spread
from clients.cli.screens.ui.theme import BAD, QUIET, STRONG, TITLE
from clients.cli.screens.ui.widgets import Lines
from clients.cli.screens.ui.words import sentence, shown
from race_server.protocol.recognition import WaitingRecognition

# A request that has only just taken another's place must not get the key that was meant for that.
READING_SECONDS = 1.0


class DeskLines(Lines):
    """Lies over the page's last lines, and takes no key that could be a move."""

    DEFAULT_CSS = """
    DeskLines {
        layer: notice; dock: bottom; height: 3; padding: 0 1; display: none; background: $panel;
    }
    """

    def __init__(self, desk: Desk) -> None:
        super().__init__(self._text)
        self._desk = desk
        self._shown: WaitingRecognition | None = None
        self._shown_at = 0.0

    def on_mount(self) -> None:
        self._stop_following = self._desk.requests.on_change(self._follow)
        self._follow()

    def on_unmount(self) -> None:
        self._stop_following()

    def _follow(self) -> None:
        before, first = self._shown, next(iter(self._desk.requests.waiting), None)
        if first and (not before or before.request != first.request):
            self._shown_at = time.monotonic()
        self._shown, self.display = first, first is not None
        self.redraw()

    def answer(self, how: str) -> None:
        asked, recognition = self._shown, self._desk.client.recognition
        if asked is None or time.monotonic() - self._shown_at < READING_SECONDS:
            return
        page = self.screen
        assert isinstance(page, Page)

        async def send() -> None:
            try:
                if how == "confirm":
                    await recognition.confirm(asked.request)
                else:
                    named = self._desk.requests.waiting if how == "decline all" else [asked]
                    await recognition.decline(*(each.request for each in named))
            except EXPECTED_ERRORS as error:
                page.tell(sentence(shown(str(error))), bad=True)

        # On the app, since this page may be gone before the answer is sent.
        self.app.run_worker(send())

    def _text(self, width: int, _: int) -> list[Text]:
        if (asked := self._shown) is None:
            return []
        name = shown(asked.member.name if asked.member else asked.name, 24)
        who = Text.assemble("Someone says that they are ", (name, STRONG), ".")
        number = Text.assemble("Their number: ", (asked.number, TITLE))
        if asked.obstacle:
            facts = Text(sentence(asked.obstacle.text), BAD)
        else:
            facts = Text(" · ".join(_facts(asked)), BAD if asked.rivals else QUIET)
        others = len(self._desk.requests.waiting) - 1
        keys = [
            *([] if asked.obstacle else [("ctrl+y", "it is them")]),
            ("ctrl+n", "decline"),
            *([("ctrl+x", f"decline all {others + 1}")] if others else []),
        ]
        line = Text("  ").join(Text.assemble((key, TITLE), f" {does}") for key, does in keys)
        advice = Text("" if asked.obstacle else "Ask for the number.", QUIET)
        return [
            spread(who, number, width),
            spread(facts, Text(), width),
            spread(line, advice, width),
        ]


def _facts(asked: WaitingRecognition) -> list[str]:
    """The weightiest first, since the line may be cut. The asker chose the label, so it is last."""
    member = asked.member
    assert member is not None
    facts = [
        asked.rivals and f"{asked.rivals + 1} people claim this",
        asked.name != member.name and f'typed "{shown(asked.name, 16)}"',
        member.is_host and "a host",
        member.is_racing and "in the race",
        f"last here {datetime.fromtimestamp(member.seen_at / 1000).astimezone():%d %b %H:%M}",
        shown(asked.title or f"party {asked.party}", 20),
        shown(asked.label, 30),
    ]
    return [fact for fact in facts if fact]
