"""A tournament in the browser, from its sign-up to its final places."""

import re
from datetime import timedelta

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.server import FIXED_NOON

pytestmark = pytest.mark.asyncio(loop_scope="session")

HIDE = """hidden => {
    Object.defineProperty(document, 'hidden', {value: hidden, configurable: true});
    document.dispatchEvent(new Event('visibilitychange'));
}"""
# A half-typed chat line keeps the page on a heat's results, however long a busy machine takes.
TYPING = """typing => {
    const line = Object.assign(document.createElement('input'), {value: 'gg'});
    if (typing) Object.defineProperty(document, 'activeElement', {value: line, configurable: true});
    else delete document.activeElement;
}"""


async def test_a_tournament_from_sign_up_to_places(visit, program):
    ada = await visit("Ada", timezone_id="UTC")
    bea = await visit(device=PHONE, timezone_id="Asia/Kolkata")
    await ada.go()
    await ada.choose_way("Hold a tournament")
    await ada.page.get_by_label("Title").fill("Cup <b>night")
    day = FIXED_NOON + timedelta(days=4)
    await ada.page.get_by_label("Start", exact=True).fill(f"{day:%Y-%m-%d}T12:00")
    await ada.page.get_by_label("Heats of").select_option(label="2: a knockout")
    await expect(ada.page.get_by_label("Time limit")).to_be_visible()
    await ada.page.get_by_text("More settings").click()
    await ada.page.get_by_label("Countdown").select_option(label="None")
    await ada.page.get_by_label("Longest break").select_option(label="10 min")
    await ada.press("Open the sign-up")
    await ada.sees("You are in")
    code = ada.page.url[-6:]

    await bea.go(f"t/{code}")
    await bea.sees("5:30")
    await bea.page.get_by_label("Your name").fill("Bea")
    cy, di = await program("Cy"), await program("Di")
    await ada.press("Change time or settings")
    await ada.page.get_by_label("Start", exact=True).fill(f"{day:%Y-%m-%d}T13:00")
    await ada.press("Save")
    await bea.sees("6:30")
    await ada.press("Add a bot")
    await bea.sees("Entrants: 2")
    await bea.press("Sign up")
    await ada.sees("Entrants: 3")
    cys, dis = await cy.tournaments.enter(code), await di.tournaments.enter(code)
    await ada.page.locator(".entrants li", has_text="bot").get_by_role("button").click()
    await ada.press("Remove")
    await bea.sees("Entrants: 4")
    async with bea.page.expect_download() as download:
        await bea.press("Add to calendar")
    assert f"DTSTART:{day:%Y%m%d}T130000Z" in (await (await download.value).path()).read_text()

    # Ada is taken to her heat. Bea is at home, in a hidden tab, and is called.
    await bea.press("Skippy Race home")
    await bea.sees("Tournament ·")
    await bea.page.evaluate(HIDE, True)
    await ada.press("Start now")
    await ada.press("Start")
    await ada.sees("Semi-final 1")
    await expect(ada.page.locator(".roster li", has_text="Di")).to_contain_text("Not in yet")
    await expect(bea.page).to_have_title(re.compile("Your race is on"))
    await bea.page.evaluate(HIDE, False)
    await bea.sees("Semi-final 2")

    # Back and a reload stay on the bracket, which has the way to the heat.
    await ada.page.go_back()
    await ada.sees("Your heat is open")
    await ada.page.reload()
    await ada.sees("Your heat is open")
    await expect(ada.page.locator(".heat", has_text="Semi-final 2")).to_contain_text("Waiting")
    await ada.passes_axe()
    await ada.press("Mute someone")
    await ada.press("Mute Cy")
    await expect(ada.button("Unmute Cy")).to_be_visible()
    await ada.press("Close")
    await ada.press("Go to my heat")
    await ada.sees("Here")

    async def resigns(client, tournament):
        await tournament.until(lambda: tournament.latest.match)
        seat = await client.join(tournament.latest.match)
        await seat.until(lambda: seat.phase == "racing")
        await seat.resign()

    # Nobody brings a card home, so the better seed goes through.
    await cys.until(lambda: cys.latest.match)
    await cy.join(cys.latest.match)
    await resigns(di, dis)
    await ada.dealt()
    await ada.page.go_back()
    await ada.sees("It is under way")
    await ada.press("Go to my heat")
    await ada.page.evaluate(TYPING, True)
    await ada.resign()
    await ada.sees("You are through!")
    await ada.sees("Other heats are still racing this deal")
    await expect(ada.page.get_by_role("link", name=re.compile("Replay|Rematch"))).to_have_count(0)
    await ada.press("Watch now")
    await ada.page.evaluate(TYPING, False)
    await expect(ada.page).to_have_url(re.compile(f"{cys.latest.match}.watch"))
    await resigns(cy, cys)
    await bea.resign()

    # A spectator goes to her next heat at once, and a racer when she has read her results.
    await ada.sees("The winner is the champion")
    await bea.sees("You are through!")
    await bea.press("Go to my heat")
    await ada.resign()
    await bea.resign()
    await ada.sees("You are the champion!")
    await bea.press("Final places")
    await bea.sees("You came 2nd.")
    assert await bea.page.evaluate("document.documentElement.scrollWidth") == 390
    await expect(bea.page.get_by_role("link", name="Replay")).to_have_count(3)
    await bea.press("Replay")
    await bea.sees("A heat of a tournament")
    final = ada.page.url

    await ada.press("Final places")
    await ada.sees("You came 1st")
    await ada.press("Have it raced again")
    await ada.press("Race it again")
    await ada.dealt()
    await bea.dealt()
    await bea.page.goto(final)
    await bea.sees("This heat was set aside")
