"""From opening an invite to the lobby, on a slow phone that has never been to the site."""

from contextlib import AsyncExitStack
from functools import partial

from playwright.async_api import Browser

from benchmarks import servers
from benchmarks.load.browser import (
    GO_TO_THE_LOBBY,
    SLOWDOWN,
    chromium,
    far_away,
    phone,
    sites,
    slow_down,
)
from benchmarks.load.player import Sample
from benchmarks.load.racer import SEEDS, Racer, connected, join
from benchmarks.load.wire import HOST
from benchmarks.suites.suite import RELEASE, Contenders, Effort, Row, Suite, at_most_times

_ROUND_TRIP = 0.15
_READ_FIGURES = """() => {
    const loads = performance.getEntries().filter(entry => 'transferSize' in entry);
    return {
        lobby_ms: lobbyAt,
        invite_ms: window.inviteAt ?? lobbyAt,
        requests: loads.length,
        kilobytes: loads.reduce((sum, load) => sum + load.transferSize, 0) / 1000,
    };
}"""


async def _open_invite(effort: Effort, browser: Browser, server: servers.Server) -> Sample:
    async with (
        connected(server.port, 1, Racer) as (host,),
        far_away(server.port, _ROUND_TRIP * effort.scale) as port,
        phone(browser) as page,
    ):
        match = (await host.ask("create", seed=SEEDS[0]))["match"]
        await join([host], match)
        party = (await host.ask("look", match=match))["party"]
        await page.add_init_script(GO_TO_THE_LOBBY)
        await slow_down(page, effort.many(SLOWDOWN))
        await page.goto(f"http://{HOST}:{port}/party/{party}", wait_until="commit")
        await page.wait_for_function("() => window.lobbyAt", polling=250)
        if len((await host.ask("look", match=match))["players"]) != 2:
            raise RuntimeError("the phone shows a lobby, but has no seat")
        return dict(await page.evaluate(_READ_FIGURES))


async def _prepare(effort: Effort, stack: AsyncExitStack) -> Contenders:
    started = await sites(effort.sources(), stack)
    browser = await stack.enter_async_context(chromium())
    # A server's first visitor waits for its files to be read and compressed.
    for server in () if effort.is_trial else started.values():
        await _open_invite(Effort(scale=0), browser, server)
    return {name: partial(_open_invite, effort, browser, x) for name, x in started.items()}


SUITE = Suite(
    _prepare, [Row("Phone: invite to lobby, ms", "lobby_ms", RELEASE, at_most_times(0.5))], rounds=5
)
