"""The frame of every screen: a title, a body, a line of news and the keys."""

import asyncio
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.screen import Screen
from textual.worker import Worker

from clients.cli.profile.identity import IdentityError
from clients.cli.screens.ui.bindings import key, key_line, labelled_keys
from clients.cli.screens.ui.dialogs import Answer, Dialog
from clients.cli.screens.ui.help import Help
from clients.cli.screens.ui.theme import BAD, PLAIN, QUIET, TITLE
from clients.cli.screens.ui.widgets import Lines, Picture
from clients.cli.screens.ui.words import sentence, shown, start_of
from clients.sdk import SkippyError

SMALLEST = (80, 24)
WIDE = 112
_NEWS_SECONDS = 6
IGNORE_INPUT_SECONDS = 0.7

# What can go wrong through no fault of the program. Each has a message for the player.
EXPECTED_ERRORS = (SkippyError, IdentityError)

Outcome = TypeVar("Outcome")


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with a text at each end. The left one is cut if they don't fit."""
    left = left.copy()
    room = max(1, width - right.cell_len - 1)
    if left.cell_len > room:
        left = left[: len(start_of(left.plain, room - 1))] + "…"
    left.pad_right(room - left.cell_len)
    return Text.assemble(left, " ", right)


class Page(Screen[None], Generic[Outcome]):
    """`SkippyApp.show` displays a page until it calls `leave`."""

    # A page that can appear during fast play ignores keys at first: they were for the last page.
    DEAF_AT_FIRST = False
    # Keys that a second press would switch back.
    TOGGLE_KEYS: ClassVar[tuple[str, ...]] = ()
    TICK = 0.2
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        key("question_mark", "help", "help", "?"),
        key("q", "back", "quit"),
    ]
    DEFAULT_CSS = """
    Page {
        layers: base notice;
        overflow: hidden;
        #title, #news, #keys { height: 1; padding: 0 1; }
        #title, #keys { background: $panel; }
        #body { height: 1fr; align-horizontal: center; }
        #body > * { width: 1fr; height: 1fr; }
        #body > #side { width: 32; padding: 1 1 0 1; background: $panel 60%; }
        #strip { height: 2; padding: 0 1; }
        &.-narrow #side, &.-wide #strip { display: none; }
        #too-small { layer: notice; dock: top; height: 100%; display: none; background: $panel; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.outcome: asyncio.Future[Outcome | None] = asyncio.get_running_loop().create_future()
        self._news = Text()
        self._redraw_due = False
        self._ignoring_input = self.DEAF_AT_FIRST

    def compose(self) -> ComposeResult:
        yield Lines(lambda width, _: [self.heading(width)], id="title")
        with Horizontal(id="body"):
            yield from self.body()
        yield from self.under_body()
        yield Lines(lambda width, _: [self._news_line(width)], id="news")
        yield Lines(lambda width, _: [key_line(self.listed_keys(), width)], id="keys")
        yield Lines(self._too_small_notice, id="too-small")

    def heading(self, width: int) -> Text:
        return Text("Skippy Race", TITLE)

    def body(self) -> ComposeResult:
        yield from ()

    def under_body(self) -> ComposeResult:
        yield from ()

    def news(self, width: int) -> Text:
        return self._news

    def aside(self) -> Text:
        """For the right end of the line of news."""
        return Text()

    def _news_line(self, width: int) -> Text:
        aside = self.aside()
        return spread(self.news(width), aside, width) if aside else self.news(width)

    def tell(self, text: str | Text, *, bad: bool = False) -> None:
        """Show a line of news for a few seconds."""
        news = self._news = Text(text, BAD if bad else PLAIN) if isinstance(text, str) else text

        def forget() -> None:
            if self._news is news:
                self._news = Text()

        self.set_timer(_NEWS_SECONDS, forget)
        self.changed()

    def request(self, request: Awaitable[object]) -> Worker[None]:
        """Send without holding up the keys, and show a refusal."""

        async def send() -> None:
            try:
                await request
            except EXPECTED_ERRORS as error:
                self.tell(sentence(shown(str(error))), bad=True)
            self.changed()

        return self.run_worker(send())

    def copy(self, text: str) -> None:
        self.app.copy_to_clipboard(text)
        self.tell(
            Text.assemble(("Copied, if this terminal can: ", QUIET), shown(text.split("\n")[0]))
        )

    def leave(self, outcome: Outcome | None = None) -> None:
        if not self.outcome.done():
            self.outcome.set_result(outcome)

    def changed(self) -> None:
        """Redraw soon, once for any number of changes."""
        if not self._redraw_due:
            self._redraw_due = self.call_later(self._redraw)

    def _redraw(self) -> None:
        self._redraw_due = False
        if not self.outcome.done():
            for picture in self.query(Picture):
                picture.redraw()

    def tick(self) -> None:
        self.changed()

    def on_mount(self) -> None:
        self.set_interval(self.TICK, self.tick)
        self.set_timer(IGNORE_INPUT_SECONDS, self._listen)

    def _listen(self) -> None:
        self._ignoring_input = False

    @property
    def too_small(self) -> bool:
        return self.app.size.width < SMALLEST[0] or self.app.size.height < SMALLEST[1]

    def on_resize(self) -> None:
        self.query_one("#too-small").display = self.too_small

    def read_key(self, event: events.Key) -> events.Key:
        """The key to look up in the bindings. A terminal can't tell where a letter's key lies."""
        if (letter := event.character) and letter.isalpha() and not letter.isascii():
            self.tell(f"{shown(letter)} is not a key here: switch to a Latin layout.", bad=True)
        return event

    def expects_shift(self, capital: str) -> bool:
        """Whether this capital letter has a meaning of its own right now."""
        return False

    def notice_caps_lock(self) -> None:
        """Called when Caps Lock turns out to be on, before the key that showed it is handled."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._ignoring_input or self.outcome.done():
            return False
        return action == "back" if self.too_small else self.offers(action)

    def offers(self, action: str) -> bool:
        """Whether an action can be used, and so is listed, right now."""
        return True

    async def ask(self, dialog: Dialog[Answer], then: Callable[[Answer], object]) -> None:
        """Open a dialog, and call `then` unless the player backs out of it."""

        async def answered(answer: Answer | None) -> None:
            if answer is not None and isawaitable(result := then(answer)):
                await result

        await self.app.push_screen(dialog, answered)

    def action_pick(self, player: str) -> None:
        """A click on a player in the standings."""

    def action_choose(self, outcome: Outcome) -> None:
        self.leave(outcome)

    def action_back(self) -> None:
        self.leave()

    def action_help(self) -> None:
        self.app.push_screen(Help(self.listed_keys()))

    def listed_keys(self) -> tuple[Binding, ...]:
        # Not from `active_bindings`, which asks about each of a board's 80 keys on every redraw.
        listed = labelled_keys(type(self))
        return tuple(each for each in listed if self.offers(each.action.partition("(")[0]))

    def _too_small_notice(self, width: int, height: int) -> list[Text]:
        plea = Text(
            f"This window is {width}x{height}. Make it at least {SMALLEST[0]}x{SMALLEST[1]}, "
            "and go on where you were."
        )
        return list(plea.wrap(self.app.console, width))
