"""A seeded walk: after each step, a page that was open all along shows what a fresh one shows."""

import asyncio
import difflib
import random
import re
import time

import pytest

from tests.support.wire import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

SEED = 26
# Seconds for which two pages may differ, while news is on its way.
SETTLING = 15

# Counts the requests that wait for a reply.
INSTRUMENTS = """
const waiting = new Set();
let answered = 0;
window.WebSocket = class extends WebSocket {
    constructor(...given) {
        super(...given);
        // What was asked on an earlier socket will never be answered.
        waiting.clear();
        this.addEventListener('message', ({data}) => {
            if (waiting.delete(JSON.parse(data).id)) answered++;
        });
    }
    send(text) {
        waiting.add(JSON.parse(text).id);
        super.send(text);
    }
};
window.isQuiet = async () => {
    const before = answered;
    await new Promise(done => setTimeout(done, 30));
    return before > 1 && before === answered && !waiting.size;
};"""
GO = "url => (history.pushState(null, '', url), dispatchEvent(new PopStateEvent('popstate')))"


async def shown(page):
    """What a screen reader finds in the page, fields and states included, with clocks masked."""
    while not await page.evaluate("isQuiet()"):
        pass
    tree = await page.locator("main").first.aria_snapshot()
    return [await page.title(), *re.sub(r"\b\d+:\d\d\b", "0:00", tree).splitlines()]


async def check(kept, fresh, story):
    """`fresh` is loaded anew, and then goes from one address to the next as it would by a link."""
    for turn, (url, page) in enumerate(kept.items()):
        await (fresh.evaluate(GO, url) if turn else fresh.goto(url))
        deadline = time.monotonic() + SETTLING
        while True:
            old, new = await asyncio.gather(shown(page), shown(fresh))
            if old == new:
                break
            difference = "\n".join(difflib.unified_diff(old, new, "open", "fresh", lineterm=""))
            assert time.monotonic() < deadline, f"{url} after {story}:\n{difference}"


async def test_open_pages_show_what_fresh_ones_show(visit, program):
    """Ada holds a tournament and watches a party. All that happens is done on other connections."""
    ada, other_browser = await visit("Ada", fresh=True), await visit(fresh=True)
    bea, cy, di, phone = [await program(name) for name in ("Bea", "Cy", "Di", "Phone")]
    await ada.go()
    await ada.sees("Same cards")
    await other_browser.page.evaluate(
        "saved => Object.assign(localStorage, saved)",
        await ada.page.evaluate("({...localStorage})"),
    )

    async with ada.same_player() as laptop:
        seat = await bea.join(await bea.create(countdown=0, public=True))
        terms = {"title": "Cup", "heat_size": 2, "countdown": 0, "pause": 600}
        cup = (await laptop.request("create_tournament", **terms))["tournament"]

        def at_cup(client, request, **fields):
            return client.request(request, tournament=cup, **fields)

        def at_race(client, request, **fields):
            return client.request(request, match=seat.code, **fields)

        async def link_phone():
            await phone.club.link_device((await laptop.club.link_code()).code)
            await laptop.request("recovery_key")

        async def arrive():
            for client in cy, di:
                await at_race(client, "join")
                await at_race(client, "chat", text=f"hello from {client.name}")
                await at_cup(client, "enter")

        async def change_terms():
            await at_race(bea, "settings", goal=52)
            await bea.request("title", party=seat.party, title="Friday")
            await at_cup(laptop, "edit_tournament", title="Plate", goal=26)

        async def rename():
            await laptop.request("rename", name="Adele")
            await bea.request("rename", name="Beatrix")

        async def start():
            await at_cup(bea, "enter")
            await at_race(bea, "start")
            await at_race(bea, "move", n=1, moves=["s-w"])
            await at_cup(laptop, "start_tournament")

        async def remove_di():
            await at_race(bea, "kick", player=di.player)
            await at_cup(laptop, "remove_entrant", player=di.player)

        async def play_daily():
            attempt = await laptop.join(await laptop.create(daily=True, countdown=0))
            await attempt.start()
            await attempt.until(lambda: attempt.dealt)
            await attempt.resign()
            await at_cup(laptop, "pause_tournament")

        async def finish():
            await at_race(bea, "end")
            await at_cup(laptop, "cancel_tournament")

        async def erase_cy():
            async def is_scrubbed():
                states = await at_race(bea, "look"), await at_cup(bea, "tournament")
                return "'Cy'" not in repr(states)

            await cy.request("erase", player=cy.player)
            await eventually(is_scrubbed)

        stages = [
            {
                "a link": link_phone,
                "Cy and Di come": arrive,
                "new terms": change_terms,
                "new names": rename,
            },
            {"the start": start},
            {"Di is removed": remove_di, "a daily": play_daily},
            {"the finish": finish},
            {"Cy is erased": erase_cy},
        ]

        kept = {}
        for visitor in ada, other_browser:
            await visitor.page.context.add_init_script(INSTRUMENTS)
        paths = f"party/{seat.party}?watch", f"t/{cup}", "profile", "daily", f"c/{seat.code}", ""
        for url in (ada.url + path for path in paths):
            kept[url] = await ada.page.context.new_page()
            kept[url].on("pageerror", lambda error: ada.errors.append(error.stack))
            await kept[url].goto(url)
            await shown(kept[url])

        dice, story = random.Random(SEED), []
        for stage in stages:
            for name in dice.sample(sorted(stage), len(stage)):
                await stage[name]()
                story.append(name)
                await check(kept, other_browser.page, story)
