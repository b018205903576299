"""Watching a large field, late."""

import pytest
from playwright.async_api import expect

from tests.conformance import WIN
from tests.support.racing import board_after
from tests.support.screen_checks import PSEUDO, check_screen
from tests.support.server import SkippingClock, running
from tests.support.wire import Wires, race

pytestmark = pytest.mark.asyncio(loop_scope="session")

BIG_SCREEN = {"viewport": {"width": 1920, "height": 1080}}


async def test_a_large_field_fills_a_big_screen_and_runs_late_to_its_end(visit, tmp_path):
    clock = SkippingClock()
    async with running({"data": tmp_path}, clock=clock) as node, Wires() as wires:
        field = [await wires(node, f"Racer {number}") for number in range(40)]
        code = await race(*field, spectator_delay=900)
        await field[30].play(code, WIN[:20])
        clock.skip(500)
        await field[3].play(code, WIN[:60])
        await field[0].ok("end", match=code)
        wes = await visit(url=node.url, device=BIG_SCREEN, fresh=True)
        await wes.go(f"m/{code}?watch")
        places = wes.page.locator(".ranking li")
        await expect(wes.page.locator(".tile")).to_have_count(24)
        await expect(places.nth(39)).to_be_in_viewport(ratio=1)
        await expect(places.first).to_contain_text("Racer 0")

        clock.skip(401)
        await expect(places.first).to_contain_text("Racer 30")
        await wes.press("Next boards")
        await wes.shows(board_after(20), f'.tile[data-player="{field[30].player}"]')
        await expect(places).to_have_count(40)
        await wes.press("Skip to the results")
        await expect(wes.page.locator(".standings tbody tr").first).to_contain_text("Racer 3")
        await wes.page.goto("about:blank")


async def test_a_late_watcher_and_the_big_screen_in_the_pseudo_language(visit, tmp_path):
    clock = SkippingClock()
    async with running({"data": tmp_path}, clock=clock) as node, Wires() as wires:
        ann, bob = await wires(node, "Ann"), await wires(node, "Bob")
        code = await race(ann, bob, spectator_delay=300, teams=2)
        party = (await ann.ok("look", match=code))["party"]
        await bob.play(code, WIN[:40])
        await ann.ok("end", match=code)
        wes = await visit("Wes", url=node.url, language=PSEUDO, fresh=True)
        # The race is over, but not yet for those who watch it.
        for path in f"party/{party}?watch", f"party/{party}/overlay?full":
            await wes.go(path)
            await wes.shows(board_after(0), f'.tile[data-player="{bob.player}"]')
            await check_screen(wes.page)
        await wes.page.goto("about:blank")
