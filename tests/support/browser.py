"""Real Chromium, and a player who uses the page as a person does."""

import asyncio
import contextlib
import json
import re
import time
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from clients.sdk import Client
from engine.game import DRAW, Move, best_move
from engine.game.moves import CELLS, FOUNDATIONS, TABLEAU
from race_server.site.pages import WEB_CLIENT
from tests.support.needs import need
from tests.support.screen_checks import PSEUDO
from tests.support.seeding import by_test
from tests.support.steady_page import HAS_GLIMPSED, STEADY_PAGE

DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PHONE_SIDEWAYS = PHONE | {"viewport": {"width": 844, "height": 390}}

# A name for loopback that the browser does not trust, as it doesn't an address on a LAN.
LAN_HOST = "skippy.test"
PATIENCE = 60_000
# A seed on which careless play is provably stuck.
DEAD_END = "example-7"

_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
_KEYS = dict(zip((*TABLEAU, *CELLS, "w"), "qwertyuiasdfghjk1234x", strict=True))
_READ_PLACES = """board => Object.fromEntries([...board.querySelectorAll('[data-place]')].map(
    place => [place.dataset.place, place.dataset.place === 's' ? Number(place.textContent)
        : [...place.querySelectorAll('.card')].map(card => card.dataset.card ?? '??')]))"""
# A board is laid out in the first frame after it appears or changes size, and until then nobody
# could aim at a card. Observers are told in order of age, so the board's own goes before this one.
_FIND_TOP_CARD = """async name => {
    const place = document.querySelector(`[data-place="${name}"]`), board = place.parentNode;
    const size = () => `${board.clientWidth} ${board.clientHeight}`;
    if (board.sizeAimedAt !== size()) await new Promise(done => {
        new ResizeObserver((_, observer) => done(observer.disconnect())).observe(board);
    });
    board.sizeAimedAt = size();
    const top = place.lastElementChild, frame = place.getBoundingClientRect();
    return [frame.x + top.offsetLeft + top.offsetWidth / 2,
            frame.y + top.offsetTop + top.offsetHeight / 2];
}"""
_FIND_SERIOUS_FAULTS = """async () => {
    const isSerious = ({impact}) => ['serious', 'critical'].includes(impact);
    const lesser = axe._audit.rules.filter(rule => rule.impact && !isSerious(rule));
    const rules = Object.fromEntries(lesser.map(({id}) => [id, {enabled: false}]));
    return (await axe.run({rules, resultTypes: ['violations'], preload: false})).violations
        .filter(isSerious).flatMap(({id, nodes}) => nodes.map(node => `${id}: ${node.html}`));
}"""

expect.set_options(timeout=PATIENCE)


@contextlib.asynccontextmanager
async def chromium():
    # The shell has no windows or address bars, which would cost more than the page under test.
    path = need("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    # The page may look up no host but the test's own.
    hosts = f"MAP {LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    flags = [f"--host-resolver-rules={hosts}", "--disable-gpu", "--no-proxy-server"]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=flags)
        try:
            yield browser
        finally:
            await browser.close()


class Visitor:
    """One person's browser. `errors` gathers uncaught exceptions and breaches of the CSP."""

    def __init__(self, page, touch):
        self.page = page
        self.touch = touch
        self.url = None
        self.errors = []
        self._aside = 6
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.on("console", self._note_breach)

    @classmethod
    async def open(cls, browser, device=DESKTOP, **options):
        # Playwright's routes don't see what a service worker fetches.
        usual = {"reduced_motion": "reduce", "service_workers": "block"}
        context = await browser.new_context(**usual | device | options)
        context.set_default_timeout(PATIENCE)
        await context.add_init_script(STEADY_PAGE)
        return cls(await context.new_page(), device.get("has_touch", False))

    async def become(self, url, name=None, autoplay=False, sound=False, language=""):
        """A new person at that server. One with a `name` is not asked for it."""
        self.url = url.rstrip("/") + "/"
        named = {"name": name, "named": True, "token": by_test.token_hex(16)} if name else {}
        await self.go("static/icon.svg")
        await self.page.evaluate("localStorage.clear()")
        await self.page.context.clear_cookies()
        preferences = {"autoplay": autoplay, "sound": sound, "language": language}
        await self._store(preferences=preferences, **named)

    async def _store(self, **items):
        await self.page.evaluate(
            """items => Object.entries(items).forEach(
                ([key, value]) => localStorage.setItem(`skippy.${key}`, JSON.stringify(value)))""",
            items,
        )

    @contextlib.asynccontextmanager
    async def same_player(self):
        """An SDK client with this browser's name and token."""
        stored = await self.page.evaluate("({...localStorage})")
        name, token = (json.loads(stored[f"skippy.{key}"]) for key in ("name", "token"))
        async with Client(self.url, name=name, token=token) as client:
            yield client

    async def resume_alone(self, seed, moves):
        """Open a saved solo game that has come this far."""
        steps = [[1000 * n, str(move)] for n, move in enumerate(moves, 1)]
        elapsed = 1000 * len(steps)
        game = {"id": "saved", "seed": seed, "par": None, "goal": 104, "elapsed": elapsed}
        await self._store(solo=game | {"steps": steps})
        await self.go("play")
        await self.dealt()

    def _note_breach(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    async def go(self, path=""):
        await self.page.goto(self.url + path)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def by_key(self, key):
        """The buttons and links that have this message, in the pseudo-language, as their name."""
        (file,) = WEB_CLIENT.glob(f"{PSEUDO}-*.json")
        name = json.loads(file.read_bytes())[key]
        return self.button(name).or_(self.page.get_by_role("link", name=name, exact=True))

    async def choose_way(self, name):
        """Press one of the home page's further ways to play."""
        await self.show_more_ways()
        await self.press(name)

    async def show_more_ways(self):
        if await self.button("More ways to play").get_attribute("aria-expanded") == "false":
            await self.press("More ways to play")

    async def press(self, name):
        """Click the button or the link with this name."""
        await (
            self.button(name).or_(self.page.get_by_role("link", name=name, exact=True)).last.click()
        )

    async def sees(self, text):
        await expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    async def glimpses(self, text="", within=".notice"):
        """Wait until this page has shown a toast, or another thing that goes again by itself."""
        pattern = text.pattern if isinstance(text, re.Pattern) else re.escape(text)
        await self.page.wait_for_function(HAS_GLIMPSED, arg=[within, pattern])

    async def remembers(self, key):
        """Wait until the page has saved something under this key."""
        await self.page.wait_for_function("key => localStorage[`skippy.${key}`]", arg=key)

    async def stop_clock(self):
        """From the next load on, only `page.clock` fires timers. The window must be `fresh`."""
        await self.page.clock.pause_at(time.time() + 3600)

    async def type_on(self, text):
        """Go on with a line. A pause would end it, so the page is not shown the time."""
        await self.page.evaluate("() => { performance.now = () => 0; }")
        await self.page.keyboard.type(text)
        await self.page.evaluate("delete performance.now")

    async def resign(self):
        await self.dealt()
        await self.press("Resign")
        await self.page.locator("dialog").get_by_role("button", name="Resign").click()

    async def passes_axe(self):
        """No serious or critical finding in the page as it is now."""
        if not _AXE.exists():
            pytest.skip("run `npm ci` to install axe-core (`make check` does)")
        if not await self.page.evaluate("'axe' in window"):
            await self.page.evaluate(_AXE.read_text(encoding="utf-8"))
        found = await self.page.evaluate(_FIND_SERIOUS_FAULTS)
        assert not found, "\n".join(found)

    def place(self, name):
        return self.page.locator(f'[data-place="{name}"]')

    async def dealt(self):
        await expect(self.page.locator(".table [data-card]").first).to_be_visible()

    async def board(self, within=".table"):
        """The cards in the page, shaped as `places` gives them."""
        return await self.page.locator(f"{within} .board").evaluate(_READ_PLACES)

    async def shows(self, board, within=".table"):
        """Wait until the page shows exactly this board of the engine's."""
        deadline = time.monotonic() + PATIENCE / 1000
        while (shown := await self.board(within)) != places(board) and time.monotonic() < deadline:
            await asyncio.sleep(0.05)
        assert shown == places(board), shown

    async def point(self, place):
        """The middle of a place's top card, or of the place if it is empty."""
        return await self.page.evaluate(_FIND_TOP_CARD, place)

    async def click(self, place):
        press = self.page.touchscreen.tap if self.touch else self.page.mouse.click
        await press(*await self._spot_to_press(place))

    async def _spot_to_press(self, place):
        x, y = await self.point(place)
        # Two quick touches on the very same spot would be one double tap.
        self._aside = -self._aside
        return x + self._aside * self.touch, y

    async def drag(self, source, target, miss=(0, 0)):
        """Drag with a finger or the mouse, and let go `miss` pixels from the target's middle."""
        start, (x, y) = await self._spot_to_press(source), await self.point(target)
        end = x + miss[0], y + miss[1]
        if self.touch:
            session = await self.page.context.new_cdp_session(self.page)
            for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
                touches = [{"x": x, "y": y} for x, y in points]
                await session.send(
                    "Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches}
                )
            await session.detach()
            return
        await self.page.mouse.move(*start)
        await self.page.mouse.down()
        await self.page.mouse.move(*end)
        await self.page.mouse.up()

    async def play(self, dealt, board, moves):
        """Click where one click makes the move, and drag otherwise. Gives the board after."""
        for move in map(Move.parse, moves):
            if best_move(board, move.source) == move:
                await self.click(move.source)
            else:
                await self.drag(*move)
            board = dealt.play(board, move)
            if move == DRAW:
                await expect(self.place("w").locator(".back")).to_have_count(0)
        return board

    async def type_move(self, source, target):
        """Make a move by keyboard. It goes to the first foundation that takes the card."""
        keys = ["Space"] if source == "s" else [f"Shift+{_KEYS[source]}", _KEYS.get(target, "b")]
        for key in keys:
            await self.page.keyboard.press(key)


def places(board):
    """Each place's cards, bottom first, and the stock's count."""
    names = (*TABLEAU, *CELLS, *FOUNDATIONS, "w")
    return {name: list(board.pile(name)) for name in names} | {"s": board.stock}
