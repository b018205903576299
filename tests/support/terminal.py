"""A terminal for tests: type and click as a player does, and read what the screen shows."""

import asyncio
import contextlib
import re
from unittest.mock import patch

from textual import events
from textual.css.stylesheet import Stylesheet
from textual.keys import _character_to_key

from clients.cli.commands import playing as interactive
from clients.cli.screens.app import SkippyApp
from clients.cli.screens.board.keys import KEY_OF
from clients.cli.screens.board.view import BoardView
from clients.cli.screens.ui.notices import Waiting
from clients.cli.screens.ui.page import Page
from engine.game import DRAW, Move, deal, finishing_moves
from tests.support.command import skippy

PATIENCE = 60

_parse_rules, _parsed = Stylesheet._parse_rules, {}


def _parse_once(sheet, *source, **options):
    """Textual keeps parsed CSS only as long as an application, and tests open hundreds."""
    key = (*source, *options.items(), *sheet._variables.items())
    if key not in _parsed:
        _parsed[key] = _parse_rules(sheet, *source, **options)
    return _parsed[key]


Stylesheet._parse_rules = _parse_once


def _name_of(key):
    return _character_to_key(key) if len(key) == 1 else key


class Terminal:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def strips(self):
        with self.app._context():
            return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text for strip in self.strips]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def board(self):
        return self.app.screen.table.game.board

    def press(self, *keys):
        """All at once, with no wait for the screen between them."""
        for key in keys:
            character = key if len(key) == 1 else {"space": " "}.get(key)
            with self.app._context():
                self.app.post_message(events.Key(_name_of(key), character))

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE):
                while not condition():
                    await asyncio.sleep(0.04)
        except TimeoutError:
            shown = self.text if self.app.screen_stack else f"closed: {self.app.failure}"
            raise AssertionError(f"waited in vain; the screen:\n{shown}") from None

    def is_at_rest(self):
        """Whether all input so far has had its effect, and the page would take more."""
        app = self.app
        # The first screen is Textual's own blank one.
        if len(app.screen_stack) < 2 or app._switching.locked():
            return False
        screen = app.screen
        if isinstance(screen, Page) and (screen._ignoring_input or screen.outcome.done()):
            return False
        return not any(each.message_queue_size for each in (app, screen, *screen.walk_children()))

    async def sees(self, *texts):
        await self.until(lambda: self.is_at_rest() and all(map(self.text.__contains__, texts)))

    async def finds(self, pattern):
        await self.until(lambda: self.is_at_rest() and re.search(pattern, self.text))

    def holds_back(self, key):
        """Whether the page would drop this key, as it does until the server's news allows it."""
        screen = self.app.screen
        if not isinstance(screen, Page):
            return False
        bindings = screen._bindings.key_to_bindings.get(_name_of(key))
        if not bindings:
            return isinstance(screen, Waiting)
        return not any(screen.offers(each.action.partition("(")[0]) for each in bindings)

    async def do(self, *keys, sees=""):
        """Press the keys once the page takes the first. `press` is for one that it should drop."""
        await self.until(lambda: self.is_at_rest() and not self.holds_back(keys[0]))
        self.press(*keys)
        if sees:
            await self.sees(sees)

    async def closes(self):
        await self.until(lambda: self.app._exit)

    async def quit(self):
        def quitting():
            self.press("ctrl+c")
            return self.app._exit

        await self.until(quitting)

    async def answer(self, text, *, sees):
        await self.sees("enter: done")
        await self.do(*text, "enter", sees=sees)

    def find(self, pattern):
        return re.search(pattern, self.text)[0]

    def mouse(self, kind, x, y, button=1):
        with self.app._context():
            self.app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))

    def drag(self, source, target, button=1):
        view = self.app.screen.query_one(BoardView)
        for kind, place in (events.MouseDown, source), (events.MouseUp, target):
            x, y = view.places.corner(place)
            self.mouse(kind, view.region.x + x, view.region.y + y, button)

    def click(self, place, button=1):
        self.drag(place, place, button)

    def click_on(self, text):
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        self.mouse(events.MouseDown, line.index(text), y)
        self.mouse(events.MouseUp, line.index(text), y)


@contextlib.asynccontextmanager
async def terminal(*arguments, size=(80, 24)):
    """`skippy ARGUMENTS`, in a task of its own, so that several terminals can be open at once."""
    with patch.object(interactive, "run_screens") as run_screens:
        assert skippy(*arguments) == (0, "", "")
    flow, session, ascii_only = run_screens.call_args.args
    app = SkippyApp(flow, session, ascii_only=ascii_only)
    opened, done = asyncio.Future(), asyncio.Event()

    async def run():
        async with app.run_test(size=size) as pilot:
            opened.set_result(Terminal(app, pilot))
            await done.wait()

    task = asyncio.create_task(run())
    await asyncio.wait([task, opened], return_when=asyncio.FIRST_COMPLETED)
    try:
        yield opened.result()
    finally:
        # As a player's ctrl+c does, so that the flow closes its connections.
        if not task.done():
            await opened.result().quit()
        done.set()
        await task


def keys_for(*moves):
    """The keys that make these exact moves."""
    moves = [Move.parse(str(move)) for move in moves]
    pairs = (
        ["space"] if m == DRAW else [KEY_OF[m.source].upper(), KEY_OF[m.target]] for m in moves
    )
    return [key for pair in pairs for key in pair]


def until_the_finish(seed, line, goal=104):
    """The moves of a winning line that a player has to make before the finish plays itself."""
    dealt = deal(seed)
    board = dealt.board
    for number, move in enumerate(line, start=1):
        board = dealt.play(board, Move.parse(move))
        if board.home >= goal or finishing_moves(board, goal):
            return line[:number]
    raise AssertionError("this line does not win")
