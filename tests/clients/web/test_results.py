"""What the results page says is what happened."""

import pytest
from playwright.async_api import expect

from engine.game import deal
from tests.conformance import SEED
from tests.support.proxy import Proxy

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_stopped_race_has_no_winner_and_owns_up_to_lost_moves(visit, program, site):
    async with Proxy(site.port) as proxy:
        ada = await visit("Ada", proxy.url)
        host, other = await program("\u0410da\u200d"), await program("Bo")
        code = await host.create(seed=SEED, countdown=0)
        seat, _ = await host.join(code), await other.join(code)
        await ada.go(f"m/{code}")
        await expect(ada.page.locator(".roster li")).to_have_count(3)
        await seat.start()
        await ada.shows(deal(SEED).board)
        proxy.refusing = True
        proxy.cut()
        await ada.sees("Reconnecting")
        await ada.click("t11")
        await ada.click("s")
        await seat.kick(other.player)
        await seat.end()
        proxy.refusing = False
        await ada.sees("No winner")
        await expect(ada.page.locator(".hero")).to_contain_text("without your last 2 moves")
        await ada.sees("You shared 1st of 3")
        rows = ada.page.get_by_role("group", name="Standings").locator("tbody tr")
        await expect(rows).to_contain_text(["Stopped", "Stopped", "Removed"])
        await expect(rows.locator(".mark")).to_have_count(2)
        await ada.press("Download")
        async with ada.page.expect_download() as saving:
            await ada.press("Download CSV")
        saved = (await (await saving.value).path()).read_bytes()
        assert saved == (await host.request("results", code=code, csv=True))["csv"].encode()


async def test_a_racer_returns_to_the_results_and_a_countdown_is_no_race(visit, program):
    ada, host = await visit("Ada"), await program()

    async def start(countdown):
        seat = await host.join(await host.create(seed=SEED, countdown=countdown))
        await ada.go(f"m/{seat.code}")
        await seat.until(lambda: seat.total == 2)
        await seat.start()
        return seat

    seat = await start(countdown=0)
    await ada.dealt()
    await ada.page.goto("about:blank")
    await seat.end()
    await ada.go(f"m/{seat.code}")
    await ada.sees("No winner")
    await ada.page.get_by_role("link", name="Replay").click()
    await expect(ada.page.get_by_role("link", name="Results")).to_be_visible()

    seat = await start(countdown=60)
    await expect(ada.page.locator(".countdown")).to_be_visible()
    await ada.sees("Bring 104 cards home")
    await seat.end()
    await ada.sees("This race never started")
    await seat.until(lambda: seat.phase == "finished")
    assert (seat.starts_at, seat.winners) == (None, [])
