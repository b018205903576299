"""A party's own page, and the front page of someone who has a party."""

import pytest
from playwright.async_api import expect

from engine.game import deal
from engine.solver import solve
from tests.conformance import SEED
from tests.support.club import finish
from tests.support.racing import play_line
from tests.support.screen_checks import PSEUDO, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def race(code, winner, *others):
    seats = [await client.join(code) for client in (winner, *others)]
    await next(seat for seat in seats if seat.is_host).start()
    await seats[0].until(lambda: seats[0].dealt)
    await play_line(seats[0], [*map(str, solve(deal(SEED), goal=2).moves)])
    await finish(seats)
    return seats[0].party


async def test_the_front_page_leads_to_the_partys_page_between_races(visit, program):
    ada, sid = await visit("Ada", language=PSEUDO), await program()
    page = ada.page
    await ada.go()
    await expect(page.locator(".hero")).to_be_visible()
    async with ada.same_player() as laptop:
        code = await laptop.create(seed=SEED, countdown=0, title="Friday")
        party = await race(code, sid, laptop)
    await ada.go()
    await expect(page.locator("main > :first-child a")).to_have_count(2)
    await check_screen(page)

    await page.locator(".parties a").click()
    await expect(page.locator(".season tbody th")).to_contain_text(["Sid", "Ada"])
    await ada.by_key("party.season.new").click()
    await ada.by_key("party.season.new.agree").click()
    await expect(page.locator(".season li")).to_contain_text("Sid")
    await expect(ada.by_key("party.season.new")).to_have_count(0)
    await sid.request("chat", match=party, text="again?")
    await expect(page.get_by_role("log")).to_contain_text("again?")
    await expect(page.locator(".members-daily")).to_be_visible()
    await check_screen(page)

    # Once a lobby is open the link leads into it, and the lobby back to the page.
    await sid.join((await sid.request("rematch", match=party))["match"])
    await expect(ada.by_key("race.next.join")).to_be_visible()
    await ada.go(f"party/{party}")
    await expect(page.locator(".roster li")).to_have_count(2)
    await ada.by_key("race.partyPage").click()
    await expect(page.locator(".season")).to_be_visible()


async def test_a_visitor_is_no_member_until_they_give_a_name(visit, program):
    async def members():
        return sorted(row.name for row in (await sid.parties.get(party)).members)

    visitor, sid, bo = await visit(), await program(), await program("Bo")
    party = await race(await sid.create(seed=SEED, countdown=0, goal=26), sid, bo)
    await visitor.go(f"party/{party}")
    await sid.request("chat", match=party, text="again?")
    await expect(visitor.page.get_by_role("log")).to_contain_text("again?")
    await sid.request("new_season", party=party)
    await visitor.sees("Season 2")
    assert await members() == ["Bo", "Sid"]

    await visitor.page.get_by_label("Your name").fill("Cy")
    await visitor.page.get_by_label("Your name").blur()
    await expect(visitor.page.locator(".members")).to_contain_text("Cy")
    assert await members() == ["Bo", "Cy", "Sid"]
