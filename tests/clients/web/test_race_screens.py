"""A race's screens from the door to the results: their text, layout and fit on a phone."""

import itertools

import pytest
from playwright.async_api import expect

from tests.conformance import SEED
from tests.support.browser import PHONE
from tests.support.screen_checks import PSEUDO, SIZES, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="session")

SMALL_PHONE = PHONE | {"viewport": {"width": 360, "height": 640}}
SMALL_SIDEWAYS = (568, 300)
_BOXES = "all => all.map(one => one.getBoundingClientRect().toJSON())"


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 0 and min(one["bottom"], other["bottom"]) > max(one["top"], other["top"])


async def test_each_screen_in_the_pseudo_language(visit, program):
    sid, ada = await program(), await visit(language=PSEUDO)
    code = await sid.create(rounds=2, countdown=0, bots=[1] * 6, title="Friday")
    seat = await sid.join(code)

    async def check(landmark, sizes=SIZES):
        await expect(ada.page.locator(landmark).first).to_be_visible()
        await check_screen(ada.page, sizes)

    await ada.go(f"m/{code}")
    await check(".crest")
    await ada.by_key("race.join").click()
    await seat.say("hello")
    await ada.by_key("race.about").click()
    await check(".guests .chat p")

    await seat.until(lambda: seat.total == 8)
    await seat.hand_over(
        next(x.player for x in seat.players if x.kind == "person" and x.name != "Sid")
    )
    await ada.by_key("race.settings.more").click()
    await ada.page.locator(".settings select").nth(1).select_option(index=1)
    await check(".team-card")
    await ada.by_key("race.hostTools").click()
    await check(".people")
    await ada.page.keyboard.press("Escape")

    await ada.page.locator(".settings select").nth(1).select_option(index=0)
    await ada.by_key("race.start").click()
    await check(".table [data-card]", (*SIZES, SMALL_SIDEWAYS))
    for width, height in SMALL_SIDEWAYS, SIZES[0]:
        await ada.page.set_viewport_size({"width": width, "height": height})
        boxes = await ada.page.locator(".rival, .figure").evaluate_all(_BOXES)
        assert len(boxes) == 8 + 4
        assert all(0 <= x["left"] < x["right"] <= width for x in boxes)
        assert not any(itertools.starmap(overlap, itertools.combinations(boxes, 2)))

    await seat.resign()
    await ada.by_key("play.resign").click()
    await ada.by_key("play.resign").last.click()
    await check(".podium")


async def test_a_guests_lobby_fits_one_phone_screen(visit, program):
    """A newcomer's has the most in it: the offer of the lesson too."""
    sid = await program()
    seat = await sid.join(await sid.create(seed=SEED, goal=26, bots=[1] * 4))
    await seat.say("hello")
    ada = await visit("Ada", device=SMALL_PHONE)
    await ada.go(f"party/{seat.party}")
    await ada.sees("Show me how")
    await expect(ada.button("I'm ready")).to_be_in_viewport(ratio=1)
    assert await ada.page.evaluate("document.documentElement.scrollHeight") <= 640
