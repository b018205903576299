"""A friend's browser is a stranger at a tunnel's next address, until the operator knows them."""

import asyncio
import os
import re
import signal

import pytest
from playwright.async_api import expect

from engine.game import deal
from tests.conformance import SEED, WIN
from tests.support import cloudflared
from tests.support.needs import need
from tests.support.server import ServerProcess
from tests.support.wire import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_friend_is_back_in_the_race_at_the_new_address(visit, tmp_path):
    def addresses():
        return re.findall(r"Friends can join at (\S+)", server.output)

    need("caddy")
    server = ServerProcess("--data", tmp_path, "--share", env=cloudflared.install(tmp_path))
    await asyncio.to_thread(server.start)
    try:
        ada = await visit("Ada", server.url)
        await ada.go()
        await ada.sees("Race friends")
        async with ada.same_player() as sdk:
            made = await sdk.request("create", seed=SEED, countdown=0)
        invite = f"party/{made['party']}"
        await ada.go(invite)
        bo = await visit("Bo", (await eventually(addresses))[0], ignore_https_errors=True)
        await bo.go(invite)
        await expect(bo.page.locator(".roster")).to_contain_text("Bo")
        await ada.page.get_by_role("button", name=re.compile("^Start")).click()
        await bo.dealt()
        dealt = deal(SEED)
        board = await bo.play(dealt, dealt.board, WIN[:2])
        async with ada.same_player() as sdk:

            async def has_moves():
                return any(row.moves == 2 for row in (await sdk.look(made["match"])).players)

            await eventually(has_moves)

        os.kill(cloudflared.pid_in(tmp_path), signal.SIGKILL)
        await bo.become((await eventually(lambda: addresses()[1:]))[0])
        await eventually(lambda: f"is now at {addresses()[1]}{invite}\n" in server.output)
        await bo.go(invite)
        await bo.press("Played with this group before?")
        await bo.press("Bo")
        tab = await bo.page.context.new_page()
        await tab.goto(bo.url)
        await expect(tab.locator(".hero")).to_be_visible()
        await expect(tab.locator(".lesson-offer")).to_have_count(0)
        await tab.close()
        number = await bo.page.locator(".check-number").inner_text()
        await ada.sees(number)
        await ada.sees("Has a seat in the race")
        await ada.passes_axe()
        await ada.press("Yes, it is Bo")
        await bo.dealt()
        await bo.shows(board)
        for visitor in ada, bo:
            await expect(visitor.page.locator(".recognition, .refused")).to_have_count(0)
    finally:
        server.kill()
