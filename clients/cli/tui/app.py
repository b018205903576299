"""The application. It runs a flow: a coroutine that shows pages, and may hand over to another."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter

from clients.cli.identity import IdentityError
from clients.cli.tui.session import Session
from clients.cli.tui.ui.look import THEME, AsciiOnly
from clients.cli.tui.ui.notices import StillHosting
from clients.cli.tui.ui.page import Outcome, Page
from clients.sdk import SkippyError

Flow = Callable[["SkippyApp"], Awaitable["Flow | None"]]

# What can go wrong through no fault of the program. Each has a message for the player.
TROUBLE = (SkippyError, IdentityError)


class SkippyApp(App[None]):
    """After the run, `failure` or `farewell` is the line to leave on the terminal."""

    TITLE = "Skippy Race"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c,ctrl+q", "quit", show=False, priority=True)
    ]

    def __init__(self, flow: Flow, session: Session, *, ascii_only: bool = False) -> None:
        # Left to itself, Textual answers NO_COLOR with greys instead of the terminal's own colours.
        super().__init__(ansi_color="NO_COLOR" in os.environ)
        self.session = session
        self.failure = ""
        self.farewell = ""
        self._first_flow = flow
        self._running_flow: asyncio.Task[None] | None = None
        self._ascii = [AsciiOnly()] if ascii_only else []
        self.register_theme(THEME)
        self.theme = THEME.name

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def on_mount(self) -> None:
        self.run_worker(self._main())

    async def _main(self) -> None:
        async with self.session:
            self._running_flow = asyncio.create_task(self._follow_first_flow())
            try:
                await self._running_flow
            except asyncio.CancelledError:
                if (task := asyncio.current_task()) and task.cancelling():
                    raise
            if self.session.guests:
                self._running_flow = None
                await self.show(StillHosting(self.session))
        self.exit()

    async def _follow_first_flow(self) -> None:
        try:
            await self.follow(self._first_flow)
        except TROUBLE as error:
            self.failure = str(error)

    async def follow(self, flow: Flow | None) -> None:
        while flow:
            flow = await flow(self)

    async def display_page(self, page: Page[Outcome]) -> None:
        """Put a page in place of the last one and of any dialog over that."""
        with self.batch_update():
            while len(self.screen_stack) > 2:
                await self.pop_screen()
            if len(self.screen_stack) == 2:
                await self.switch_screen(page)
            else:
                await self.push_screen(page)

    async def show(self, page: Page[Outcome]) -> Outcome | None:
        """Display a page and wait for what the player does with it; None is going back."""
        await self.display_page(page)
        return await page.outcome

    async def action_quit(self) -> None:
        """End the flow in good order, so that the game is saved and moves reach the server."""
        if self._running_flow:
            self._running_flow.cancel()
        elif isinstance(self.screen, StillHosting):
            self.screen.leave()
