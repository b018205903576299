"""An unattended evening of the broadcast, in the streamer's browser."""

import re

import pytest
from playwright.async_api import expect

from tests.conformance import WIN
from tests.support.redis_server import free_port
from tests.support.server import SkippingClock, running
from tests.support.wire import Wires, eventually, race

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_an_overlay_runs_an_evening_by_itself_and_gives_nothing_away(visit, tmp_path):
    clock, store, port = SkippingClock(), {"data": tmp_path}, free_port()

    async def reach_the_finish():
        """The clock was stopped at the true finish, so the result stays until the next skip."""
        clock.skip(299)
        # A page that heard of so long a skip only after the finish would take the result for old.
        await expect(big.get_by_role("timer")).to_have_text(re.compile(r"^[0-2]:\d\d$"))
        await expect(big.locator(".tile")).to_have_count(2)
        clock.skip(2)

    async def shows_no_code(*codes):
        for each in clear, big:
            drawn = await each.title() + await each.inner_html("body")
            assert [code for code in codes if code in drawn] == []

    async with running(store, clock=clock, port=port) as node, Wires() as wires:
        ann, bob = await wires(node, "Ann"), await wires(node, "Bob")
        code = await race(ann, bob, spectator_delay=300, public=True)
        party = (await ann.ok("look", match=code))["party"]
        await bob.play(code, WIN[:40])
        streamer = await visit("Sam", url=node.url, fresh=True)
        await streamer.go()
        await streamer.show_more_ways()
        await expect(streamer.page.locator(".featured")).to_contain_text("Racing · 2 players")
        await expect(streamer.page.locator(".featured")).not_to_contain_text("Bob")
        own = await streamer.page.evaluate("localStorage['skippy.token']")

        # Opened after the true finish, with the next lobby waiting, it still runs late.
        clock.stop()
        for wire in ann, bob:
            await wire.ok("resign", match=code)
        second = (await ann.ok("rematch", match=code))["match"]
        clear, big = streamer.page, await streamer.page.context.new_page()
        big.on("pageerror", streamer.errors.append)
        await streamer.go(f"party/{party}/overlay")
        await big.goto(f"{streamer.url}party/{party}/overlay?full")
        await expect(big.locator(".tile")).to_have_count(2)
        await expect(clear.locator(".places li")).to_have_text(["1Ann1", "2Bob1"])
        for element in "html", "body", "main":
            await expect(clear.locator(element)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        await shows_no_code(code, second, party)
        await ann.ok("lock", match=second, locked=True)
        await reach_the_finish()
        await expect(big.locator(".headline h2")).to_have_text("Bob wins")
        clock.resume()
        clock.skip(13)
        await expect(clear.locator(".places li")).to_have_text(["1Bob2 pts", "2Ann1 pt"])
        state = await ann.ok("party", party=party)
        assert [x["name"] for x in state["members"] + state["guests"]] == ["Ann", "Bob"]
        assert await clear.evaluate("localStorage['skippy.token']") == own

    await expect(clear.locator(".trouble")).to_have_text("Reconnecting…")
    async with running(store, clock=clock, port=port) as node, Wires() as wires:
        ann = await wires(node, "Ann", token=ann.token)
        await ann.ok("join", match=second)
        await ann.ok("settings", match=second, spectator_delay=0, goal=26)
        await ann.ok("start", match=second)
        await expect(clear.locator(".scores h2")).to_have_text("First to 26")

        cy = await wires(node, "Cy")
        made = await ann.ok("create_tournament", title="Cup", countdown=0, spectator_delay=300)
        cup = made["tournament"]
        await big.goto(f"{streamer.url}t/{cup}/overlay?full")
        await streamer.go("m/AAAAAA/overlay")
        await expect(clear.locator(".trouble")).to_contain_text("leads to nothing")
        for wire in ann, cy:
            await wire.ok("enter", tournament=cup)
        await ann.ok("start_tournament", tournament=cup)
        final = (await ann.ok("tournament", tournament=cup))["match"]
        await expect(big.locator(".broadcast-heat li")).to_have_count(2)
        await shows_no_code(cup, final, "AAAAAA")
        for wire in ann, cy:
            await wire.ok("join", match=final)
        for wire in ann, cy:
            await wire.push("started", lambda push: push["match"] == final)
        clock.stop()
        for wire in ann, cy:
            await wire.ok("resign", match=final)

        async def cup_is_over():
            return (await ann.ok("tournament", tournament=cup))["phase"] == "finished"

        await eventually(cup_is_over)
        await reach_the_finish()
        await expect(big.locator(".headline h2")).to_contain_text("Ann")
        await expect(big.locator(".headline .subject")).to_have_text("Final")
        clock.resume()
        clock.skip(13)
        await expect(big.locator(".places li")).to_have_text(["1Ann", "2Cy"])
        await big.close()
        await clear.goto("about:blank")
