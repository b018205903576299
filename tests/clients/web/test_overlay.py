"""The broadcast: the director's choices, then an unattended evening in the streamer's browser."""

import pytest
from playwright.async_api import expect

from tests.conformance import WIN
from tests.support.server import SkippingClock, running
from tests.support.web_modules import load
from tests.support.wire import Wires, race

pytestmark = pytest.mark.asyncio(loop_scope="session")

# Seconds, the cards home of a to g, and the shot that is then on.
SCRIPT = [
    (4, (9, 1, 1, 1, 1, 1, 1), "field 0"),
    (8, (20, 14, 9, 8, 3, 1, 1), "fight cd"),
    (10, (20, 21, 9, 8, 3, 1, 1), "fight cd"),
    (13, (20, 21, 9, 8, 3, 1, 1), "lead ba"),
    (19, (21, 21, 9, 8, 3, 1, 1), "lead ba"),
    (25, (21, 22, 9, 8, 3, 1, 1), "field 1"),
    (33, (21, 22, 9, 8, 3, 1, 1), "fight ba"),
    (38, (30, 47, 9, 8, 3, 1, 1), "finish ba"),
    (50, (30, 47, 9, 8, 3, 1, 1), "field 2"),
    (58, (30, 52, 9, 8, 3, 1, 1), "fight cd"),
]
DIRECT = """({ direct, openingShot }, script) => {
    let shot = openingShot(0);
    return script.map(([seconds, homes]) => {
        const players = homes
            .map((home, i) => ({ player: "abcdefg"[i], home, status: home < 52 ? "racing" : "" }))
            .sort((a, b) => b.home - a.home);
        shot = direct(shot, { players, total: 7, goal: 52 }, seconds * 1000);
        return `${shot.kind} ${shot.players.join("") || shot.page}`;
    });
}"""
# When a round's last heat ends, a `lobby` push follows the finish, and its rows name no winner.
HEADLINE = """({ bigScreen }) => {
    const row = { player: "b", name: "Bob", kind: "person", status: "finished", time: 1000 };
    const standings = [{ ...row, won: true }];
    const results = { starts_at: 1, settings: {}, players: [row], standings };
    const { element, update } = bigScreen({ results, listing: {} });
    update(0);
    return element.querySelector("h2").textContent;
}"""


async def test_an_overlay_runs_an_evening_by_itself_and_gives_nothing_away(visit, tmp_path):
    clock, store = SkippingClock(), {"data": tmp_path}

    async def shows_no_code(*codes):
        for each in clear, big:
            drawn = await each.title() + await each.inner_html("body")
            assert [code for code in codes if code in drawn] == []

    async with running(store, clock=clock) as node, Wires() as wires:
        ann, bob = await wires(node, "Ann"), await wires(node, "Bob")
        port, code = node.port, await race(ann, bob, spectator_delay=300, public=True)
        party = (await ann.ok("look", match=code))["party"]
        await bob.play(code, WIN[:40])
        streamer = await visit("Sam", url=node.url, fresh=True)
        await streamer.go()
        await streamer.show_more_ways()
        await expect(streamer.page.locator(".featured")).to_contain_text("Racing · 2 players")
        await expect(streamer.page.locator(".featured")).not_to_contain_text("Bob")
        director = await load(streamer.page, "overlay/director")
        assert await director.evaluate(DIRECT, SCRIPT) == [shot for *_, shot in SCRIPT]
        own = await streamer.page.evaluate("localStorage['skippy.token']")

        # Opened after the true finish, with the next lobby waiting, it still runs late.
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
        clock.skip(301)
        await expect(big.locator(".headline h2")).to_have_text("Bob wins")
        assert (
            await (await load(streamer.page, "overlay/big-screen")).evaluate(HEADLINE) == "Bob wins"
        )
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
        await expect(big.locator(".heat li")).to_have_count(2)
        await shows_no_code(cup, final, "AAAAAA")
        for wire in ann, cy:
            await wire.ok("join", match=final)
        for wire in ann, cy:
            await wire.push("started", lambda push: push["match"] == final)
            await wire.ok("resign", match=final)
        await expect(big.locator(".tile")).to_have_count(2)
        clock.skip(301)
        await expect(big.locator(".headline h2")).to_have_text("No winner this time")
        clock.skip(13)
        await expect(big.locator(".scene .places li")).to_have_text(["1Ann", "2Cy"])
        await big.close()
        await clear.goto("about:blank")
