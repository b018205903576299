"""Playing on without the server, and coming back to it."""

import re

import pytest
from playwright.async_api import expect

from engine.game import DRAW, Move, deal
from tests.conformance import SEED
from tests.support.browser import PHONE
from tests.support.proxy import Proxy
from tests.support.wire import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

DEALT = deal(SEED)
_KEEPS_LANGUAGE = """async () => {
    const kept = await (await caches.open((await caches.keys())[0])).keys();
    return kept.some(({url}) => url.includes('/en-'));
}"""


async def been_here(visit, proxy, path):
    ada = await visit("Ada", proxy.url, PHONE, service_workers="allow")
    await ada.go(path)
    await ada.page.wait_for_function("() => navigator.serviceWorker.controller")
    await eventually(lambda: ada.page.evaluate(_KEEPS_LANGUAGE))
    return ada


def go_offline(proxy):
    proxy.refusing = True
    proxy.cut()


async def test_a_phone_that_has_been_here_plays_alone_offline(visit, site):
    async with Proxy(site.port) as proxy:
        ada = await been_here(visit, proxy, "daily")
        go_offline(proxy)
        await (await ada.page.context.new_cdp_session(ada.page)).send("Network.clearBrowserCache")
        await ada.go()
        await ada.press("Play alone")
        await ada.glimpses("not proven winnable")
        await ada.dealt()
        await ada.click("s")
        board = await ada.board()
        await ada.page.reload()
        await ada.dealt()
        assert await ada.board() == board and board["s"] == 38


async def test_waiting_moves_outlast_a_reload_without_the_server(visit, program, site):
    sid = await program()
    spectator = await sid.watch(await sid.create(seed=SEED, countdown=0))
    async with Proxy(site.port) as proxy:
        ada = await been_here(visit, proxy, f"m/{spectator.code}")
        await spectator.until(lambda: spectator.total == 1)
        await spectator.start()
        await ada.dealt()
        go_offline(proxy)
        await ada.sees("Reconnecting")
        for place in ("t11", "s", "s"):
            await ada.click(place)
        await ada.page.reload()
        await ada.sees("Reconnecting")
        proxy.refusing = False
        board = DEALT.play_all(DEALT.board, [Move("t11", "f5"), DRAW, DRAW])
        await ada.shows(board)
        await spectator.until(lambda: list(spectator.boards.values()) == [board])


@pytest.mark.parametrize("from_the_kept_copy", [False, True])
async def test_a_page_that_comes_back_to_a_newer_server_reloads(visit, site, from_the_kept_copy):
    async with Proxy(site.port) as proxy:
        ada = await been_here(visit, proxy, "")
        go_offline(proxy)
        if from_the_kept_copy:
            await ada.page.reload()
        await ada.sees("You can still play alone")
        # From now on this page is of another version than the one that the server names.
        await ada.page.evaluate(
            """() => {
                const real = fetch;
                fetch = (url, how) => real(url, how).then(
                    reply => url.endsWith('version.json') ? new Response('"NEWER000"') : reply);
            }"""
        )
        async with ada.page.expect_event("load"):
            proxy.refusing = False
        await expect(ada.page.locator("html")).not_to_have_attribute("data-kept", re.compile(""))
        await ada.sees("Race friends")
