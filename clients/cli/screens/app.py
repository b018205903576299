"""The application. It runs a flow: a coroutine that shows pages, and may hand over to another."""

import asyncio
import codecs
import os
import sys
import traceback
from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.worker import WorkerFailed

from clients.cli.screens.session import Session
from clients.cli.screens.ui.dialogs import Ask, Confirm
from clients.cli.screens.ui.input_filter import InputFilter
from clients.cli.screens.ui.notices import Notice, StillHosting
from clients.cli.screens.ui.page import EXPECTED_ERRORS, Outcome, Page
from clients.cli.screens.ui.recognition_desk import DeskLines
from clients.cli.screens.ui.theme import AsciiOnly, theme
from clients.cli.screens.ui.words import sentence, shown

Flow = Callable[["SkippyApp"], Awaitable["Flow | None"]]


class SkippyApp(App[None]):
    """After the run, `failure` or `farewell` is the line to leave on the terminal."""

    TITLE = "Skippy Race"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True),
        Binding("ctrl+y", "answer_asker('confirm')", show=False, priority=True),
        Binding("ctrl+n", "answer_asker('decline')", show=False, priority=True),
        Binding("ctrl+x", "answer_asker('decline all')", show=False, priority=True),
    ]

    def __init__(self, flow: Flow, session: Session, *, ascii_only: bool = False) -> None:
        # Left to itself, Textual answers NO_COLOR with greys instead of the terminal's own colours.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.session = session
        session.confirm = self.confirm
        self.failure = ""
        self.farewell = ""
        self._first_flow = flow
        self._flows: list[asyncio.Task[None]] = []
        self._input_filter = InputFilter()
        self._caps_lock = False
        self._switching = asyncio.Lock()
        self._ascii = [AsciiOnly()] if ascii_only else []
        colours = theme(true_colour=self.console.color_system == "truecolor")
        self.register_theme(colours)
        self.theme = colours.name

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    async def on_event(self, event: events.Event) -> None:
        """Filters all input, so that no page handles held keys, double clicks or Caps Lock."""
        if isinstance(event, events.MouseDown | events.MouseUp) and not event.is_forwarded:
            if self._input_filter.is_second_click(event):
                return
        elif isinstance(event, events.Key) and not event.is_forwarded:
            page = self.screen if isinstance(self.screen, Page) else None
            at, event = event.time, self._without_caps_lock(event)
            event = page.read_key(event) if page else event
            toggle = page is not None and event.key in page.TOGGLE_KEYS
            # In a dialog's field a held key is just typing.
            if self._input_filter.is_repeat(event.key, at, toggle=toggle) and (
                page or event.key == "enter"
            ):
                return
        await super().on_event(event)

    def _without_caps_lock(self, event: events.Key) -> events.Key:
        """Terminals don't report Caps Lock, so a capital that shift can't explain is taken for it.

        From then until the next small letter, each capital counts as its small letter.
        """
        letter, screen = event.character or "", self.screen
        if event.key != letter or not (letter.isascii() and letter.isalpha()):
            return event
        if letter.islower():
            self._caps_lock = False
            return event
        if isinstance(screen, Ask):
            return event
        if not self._caps_lock and isinstance(screen, Page):
            if screen.expects_shift(letter):
                return event
            screen.notice_caps_lock()
        self._caps_lock = True
        return events.Key(letter.lower(), letter.lower())

    def _handle_exception(self, error: Exception) -> None:
        """Textual's traceback shows local variables, and one of them can be the player's token."""
        super()._handle_exception(error)
        cause = error.error if isinstance(error, WorkerFailed) else error
        self._exit_renderables[-1:] = [Text("".join(traceback.format_exception(cause)))]

    def on_mount(self) -> None:
        self.run_worker(self._main())

    async def _main(self) -> None:
        async with self.session:
            try:
                await self.follow(self._first_flow)
            except EXPECTED_ERRORS as error:
                self.failure = str(error)
            if self.session.guests:
                await self.show(StillHosting(self.session))
        self.exit()

    async def follow(self, flow: Flow) -> None:
        """Run a flow and those it hands over to, until they end or the player gives up waiting."""
        self._flows.append(asyncio.create_task(self._hand_over(flow)))
        try:
            await self._flows[-1]
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
        finally:
            self._flows.pop()

    async def _hand_over(self, flow: Flow | None) -> None:
        while flow:
            flow = await flow(self)

    async def visit(self, flow: Flow) -> None:
        """Run a flow and come back. An expected error is shown as a notice instead of raised."""
        try:
            await self.follow(flow)
        except EXPECTED_ERRORS as error:
            await self.show(Notice(sentence(str(error))))

    async def display_page(self, page: Page[Outcome]) -> None:
        """Put a page in place of the last one and of any dialog over that."""
        # A switch that is cancelled half way leaves Textual stuck.
        await asyncio.shield(self._switch_to(page))

    async def _switch_to(self, page: Page[Outcome]) -> None:
        async with self._switching:
            with self.batch_update():
                while len(self.screen_stack) > 2:
                    await self.pop_screen()
                if len(self.screen_stack) == 2:
                    await self.switch_screen(page)
                else:
                    await self.push_screen(page)
                if self.session.desk:
                    await page.mount(DeskLines(self.session.desk))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In a dialog these keys keep their usual meaning, since it may hide the question."""
        return action != "answer_asker" or isinstance(self.screen, Page)

    def action_answer_asker(self, how: str) -> None:
        for lines in self.screen.query(DeskLines):
            lines.answer(how)

    async def show(self, page: Page[Outcome]) -> Outcome | None:
        """Display a page and wait for what the player does with it; None is going back."""
        await self.display_page(page)
        return await page.outcome

    async def confirm(self, question: str) -> bool:
        return bool(await self.push_screen_wait(Confirm(shown(question, 400))))

    def on_waiting_given_up(self) -> None:
        if self._flows:
            self._flows[-1].cancel()

    async def action_quit(self) -> None:
        """End the flow in good order, so that the game is saved and moves reach the server."""
        if self._flows:
            self._flows[0].cancel()
        elif isinstance(self.screen, StillHosting):
            self.screen.leave()


def run_in_terminal(flow: Flow, session: Session, *, ascii_only: bool) -> SkippyApp | None:
    """Take over the terminal until the flow ends. Returns None if there is no terminal."""
    # Where Textual draws.
    screen = sys.stdout if sys.platform == "win32" else sys.stderr
    if not (sys.stdin.isatty() and screen.isatty()):
        return None
    has_unicode = codecs.lookup(screen.encoding).name == "utf-8"
    app = SkippyApp(flow, session, ascii_only=ascii_only or not has_unicode)
    app.run()
    return app
