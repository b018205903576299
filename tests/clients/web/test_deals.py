"""A posted deal, from the host's form to its ranking and a replay."""

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.screen_checks import PSEUDO, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_deal_is_posted_played_and_ranked(visit, program):
    ada, bea = await visit("Ada"), await visit("Bea", device=PHONE, language=PSEUDO)
    await ada.go()
    await ada.press("Race friends")
    link = await ada.page.get_by_label("Invite link").input_value()
    await ada.page.get_by_label("Goal").select_option("26")
    await bea.page.goto(link)
    sid = await program("Sid")
    party = await sid.parties.follow(link)
    await party.until(lambda: len(party.state.members) == 3)
    await ada.page.goto(f"{link}?page")
    await ada.press("Post a deal")
    await expect(ada.page.get_by_label("Goal")).to_have_value("26")
    await ada.press("Post it")
    await ada.sees("Yet to play: Ada")

    await party.until(lambda: party.state.deals)
    seat = await sid.join(await party.play_deal(party.state.deals[0].deal))
    await seat.start()
    await ada.press("Play the deal")
    await ada.press("Start my attempt")
    await seat.until(lambda: seat.dealt)
    await seat.resign()
    await ada.resign()
    await ada.sees("Yet to play: Bea.")

    await bea.by_key("race.posted.see").click()
    await expect(bea.page.locator(".posted-deal tbody tr")).to_have_count(2)
    await expect(bea.page.locator(".posted-deal td a")).to_have_count(0)
    await check_screen(bea.page)
    await ada.page.locator(".posted-deal td a").first.click()
    await ada.sees("Back to the party")
    await expect(ada.page.get_by_role("button", name="Challenge")).to_have_count(0)
    await ada.press("Back to the party")
    await ada.press("Call the deal off")
    await ada.press("Call it off")
    await ada.sees("A host called the deal off")
    await expect(bea.by_key("race.posted.play")).to_have_count(0)
