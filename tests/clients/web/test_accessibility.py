import pytest
from playwright.async_api import expect

from tests.conformance import SEED, WIN
from tests.support.browser import DESKTOP, PHONE

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize(("scheme", "device"), [("light", DESKTOP), ("dark", PHONE)])
async def test_axe_finds_nothing_serious_on_any_screen(visit, program, scheme, device):
    ada = await visit(color_scheme=scheme, device=device)

    async def audit(screen):
        await ada.sees(screen)
        await ada.passes_axe()

    sid = await program()
    seat = await sid.join(await sid.create(seed=SEED, countdown=0))
    await ada.go(f"m/{seat.code}")
    await audit("You're invited")
    await ada.press("Join the race")
    await seat.say("hello")
    await audit("hello")
    await seat.start()
    await audit("1/104")
    await ada.click("s")
    await ada.press("Resign")
    await audit("You stop here")
    await ada.page.locator("dialog").get_by_role("button", name="Resign").click()
    await ada.press("Watch the others")
    await audit("Cards home")
    await seat.end()
    await audit("Standings")
    await ada.press("Review")
    await audit("wasted")
    await ada.press("Challenge a friend")
    await audit("Can you beat this?")
    await ada.press("Skippy Race home")
    await ada.show_more_ways()
    await audit("Public races")
    await ada.press("How to play")
    await audit("Make room")


async def test_places_are_labelled_and_reached_by_arrows(visit):
    ada = await visit()
    await ada.resume_alone(SEED, WIN[:1])
    await ada.page.keyboard.press("ArrowRight")
    await expect(ada.place("t2")).to_be_focused()
    await expect(ada.place("t2")).to_have_accessible_name(
        "pile 2: 5 of clubs, on Jack of hearts, on King of hearts, on 8 of hearts"
    )
    await ada.page.keyboard.press("c")
    await expect(ada.page.locator("[aria-live]")).to_have_text("5 of clubs to cell 1. 1 home.")


async def test_four_colours_tell_the_suits_apart_and_are_remembered(visit):
    ada = await visit()
    await ada.resume_alone(SEED, [])

    async def colours():
        cards = ada.page.locator("[data-card]")
        return set(await cards.evaluate_all("all => all.map(card => getComputedStyle(card).color)"))

    assert len(await colours()) == 2
    await ada.press("Options")
    await ada.page.get_by_label("Four-colour suits").check()
    await ada.page.reload()
    await ada.dealt()
    assert len(await colours()) == 4
