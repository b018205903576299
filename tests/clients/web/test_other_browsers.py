"""Firefox and WebKit: a race by clicks and drags, an outage, and the replay."""

import asyncio
import json
import time

import pytest

from engine.game import Move, best_move, deal, finishing_moves
from tests.conformance import SEED, WIN
from tests.support.browser import _READ_PLACES, places
from tests.support.proxy import Proxy
from tests.support.racing import board_after
from tests.support.webdrivers import firefox, webkit
from tests.support.wire import PATIENCE, eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

GOAL = 7
# From the end of this line, the page finishes the sprint by itself.
LINE = WIN[: next(n for n in range(len(WIN)) if finishing_moves(board_after(n), GOAL))]
FINISH = finishing_moves(board_after(len(LINE)), GOAL)

_WATCH_PAGE = """(() => {
    Object.assign(window, {errors: [], sockets: 0});
    for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation'])
        addEventListener(type, e => errors.push(`${e.message ?? e.reason ?? e.blockedURI}`));
    window.WebSocket = class extends WebSocket { constructor(...a) { super(...a); sockets++; } };
})()"""
_MIDDLE = """(element => {
    const {x, y, width, height} = element?.getBoundingClientRect() ?? {};
    return width && {x: Math.round(x + width / 2), y: Math.round(y + height / 2)};
})"""
_FASTEST_REPLAY = """(menu => {
    menu.selectedIndex = menu.length - 1;
    menu.dispatchEvent(new Event('change'));
})(document.querySelector('.timeline select'))"""
_DOWN, _UP = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))


class Person:
    def __init__(self, window):
        self.window = window
        self._aside = 8

    async def until(self, expression):
        return await eventually(lambda: self.window.evaluate(expression))

    async def sees(self, text):
        await self.until(f"document.body.innerText.includes({json.dumps(text)})")

    async def boards(self):
        return await self.window.evaluate(
            f"[...document.querySelectorAll('.board')].map({_READ_PLACES})"
        )

    async def shows(self, board):
        deadline = time.monotonic() + PATIENCE
        while places(board) not in (shown := await self.boards()):
            assert time.monotonic() < deadline, shown
            await asyncio.sleep(0.02)

    async def press(self, name):
        named = f"x => [x.ariaLabel, x.textContent.trim()].includes({json.dumps(name)})"
        button = f"[...document.querySelectorAll('button, a')].findLast({named})"
        await self.window.act(await self._to(button), _DOWN, _UP)

    async def play(self, board, move):
        """Click where one click makes the move, and drag otherwise. Gives how it was done."""
        await self.until("!document.getAnimations().some(x => x.playState === 'running')")
        source, target = [
            await self._to(f"document.querySelector('[data-place={place}]').lastElementChild")
            for place in move
        ]
        # Two quick clicks on the very same spot would be one double click.
        self._aside = -self._aside
        source["x"] += self._aside
        clicks = best_move(board, move.source) == move
        await self.window.act(source, _DOWN, *[target] * (not clicks), _UP)
        return "click" if clicks else "drag"

    async def _to(self, element):
        return {"type": "pointerMove", "duration": 0, **await self.until(f"{_MIDDLE}({element})")}


@pytest.mark.parametrize("launch_browser", [firefox, webkit])
async def test_a_race_an_outage_and_the_replay(launch_browser, site, program, tmp_path):
    sid = await program()
    code = await sid.create(seed=SEED, countdown=0, goal=GOAL)
    rival = await sid.join(code)
    async with Proxy(site.port) as proxy, launch_browser(tmp_path) as window:
        ada = Person(window)
        await window.go(f"{proxy.url}static/icon.svg")
        await window.evaluate("""localStorage['skippy.preferences'] = '{"autoplay": false}'""")
        await window.go(f"{proxy.url}m/{code}")
        await window.evaluate(_WATCH_PAGE)
        await ada.press("Join the race")
        await rival.until(lambda: rival.total == 2)
        await rival.start()
        await ada.shows(deal(SEED).board)

        ways = set()
        for count, move in enumerate(LINE):
            if count == 2:
                # Only the outage's sockets count: on a busy machine the page may replace others.
                proxy.refusing = True
                await window.evaluate("sockets = 0")
                proxy.cut()
                await ada.sees("Reconnecting")
            ways.add(await ada.play(board_after(count), Move.parse(move)))
            if count < len(LINE) - 1:
                await ada.shows(board_after(count + 1))
            if count == 2:
                await ada.until("sockets")
                before = proxy.accepted
                await eventually(lambda before=before: proxy.accepted >= before + 4)
                # Firefox would delay each socket after a failed one for longer and longer.
                assert await window.evaluate("sockets") == 1
                proxy.refusing = False
        assert ways == {"click", "drag"}
        await rival.resign()
        await rival.until(lambda: rival.phase == "finished")
        winner = rival.standings[0]
        assert (winner.status, winner.moves) == ("finished", len(LINE) + len(FINISH))

        await ada.press("Replay")
        await ada.until("!!document.querySelector('.timeline select')")
        await window.evaluate(_FASTEST_REPLAY)
        await ada.shows(deal(SEED).play_all(board_after(len(LINE)), FINISH))
        # The resignation and the finish may each be a step of their own.
        async with asyncio.timeout(PATIENCE):
            while places(board_after(len(LINE) - 1)) not in await ada.boards():
                await ada.press("Step back")
        assert await window.evaluate("errors") == []
