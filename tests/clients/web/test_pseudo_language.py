"""Each screen in a stretched, right-to-left language: no English, and nothing out of its box."""

import pytest
from playwright.async_api import expect

from engine.game import DRAW, deal
from tests.support.boards import careless_line
from tests.support.browser import DEAD_END
from tests.support.racing import play_line
from tests.support.screen_checks import PSEUDO, check_screen, screen_faults
from tests.support.server import FIXED_NOON_MS

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def check_dialog(ada, key):
    await ada.by_key(key).last.click()
    await expect(ada.page.locator("dialog")).to_be_visible()
    await check_screen(ada.page)
    await ada.page.keyboard.press("Escape")
    await expect(ada.page.locator("dialog")).to_have_count(0)


async def test_the_checks_find_english_and_overflow(visit):
    ada = await visit(language=PSEUDO)
    await ada.go()
    await ada.page.locator(".hero .button span").first.evaluate(
        "label => Object.assign(label, {textContent: 'x'.repeat(90), title: 'Forgotten'})"
    )
    faults = "\n".join(await screen_faults(ada.page, [(360, 640)]))
    assert "catalogue: 'xxx" in faults and "'Forgotten'" in faults and "leaves .button" in faults


async def test_the_home_page_its_dialogs_and_the_lesson(visit, program):
    sid = await program()
    await sid.join(await sid.create(public=True))
    ada = await visit(language=PSEUDO)
    await ada.go()
    await ada.by_key("home.more").click()
    await expect(ada.page.locator(".public a").first).to_be_visible()
    await check_screen(ada.page)
    for key in ("ui.options", "ui.help", "home.series", "home.deal"):
        await check_dialog(ada, key)
    await ada.by_key("lesson.offer.accept").click()
    await ada.click("t1")
    await check_screen(ada.page)


async def test_a_game_alone(visit):
    ada = await visit(language=PSEUDO)
    await ada.resume_alone(DEAD_END, careless_line(deal(DEAD_END)))
    await expect(ada.page.locator(".stuck")).to_be_visible()
    await ada.click("s")
    await check_screen(ada.page)
    await check_dialog(ada, "solo.new")
    await ada.by_key("play.resign").first.click()
    await expect(ada.page.locator(".outcome")).to_be_visible()
    await check_screen(ada.page)
    await ada.go()
    await check_dialog(ada, "solo.games.all")


async def test_a_refused_connection_covers_no_card(visit):
    ada = await visit(language=PSEUDO)
    await ada.page.evaluate("localStorage['skippy.token'] = JSON.stringify('t'.repeat(201))")
    await ada.go(f"play?seed={DEAD_END}")
    await ada.dealt()
    await expect(ada.page.locator(".refused")).to_be_visible()
    # The reason is the server's own English.
    faults = [fault for fault in await screen_faults(ada.page) if "token" not in fault]
    assert faults == []


async def test_the_club(visit, program):
    ada, sid = await visit("Ada", language=PSEUDO), await program()
    await ada.go("leaderboard")
    await expect(ada.by_key("club.quickRace")).to_be_visible()
    await check_screen(ada.page)
    async with ada.same_player() as own:
        for client, terms in (sid, {"daily": True}), (own, {"daily": True}), (own, {}):
            seat = await client.join(await client.create(countdown=0, **terms))
            await seat.start()
            await seat.until(lambda seat=seat: seat.dealt)
            await play_line(seat, [str(DRAW)])
            await seat.resign()
        await own.club.result(seat.code)
    pages = {"daily": "textarea", f"c/{seat.code}": "table", "profile": ".history table"}
    for path, landmark in pages.items():
        await ada.go(path)
        await expect(ada.page.locator(landmark)).to_be_visible()
        await check_screen(ada.page)
        await ada.page.wait_for_function(
            """() => [...document.querySelectorAll('textarea')].every(
                area => area.scrollHeight <= area.clientHeight + 1)"""
        )
    await check_dialog(ada, "club.link")


async def test_a_tournament_and_its_heat(visit, program):
    ada, sid = await visit("Ada", language=PSEUDO), await program()
    await ada.go()
    await expect(ada.page.locator(".hero")).to_be_visible()
    async with ada.same_player() as own:
        terms = {"heat_size": 2, "countdown": 0, "starts_at": FIXED_NOON_MS + 900_000_000}
        made = await own.request("create_tournament", title="Cup", pause=600, **terms)
        code = made["tournament"]
        for client in own, sid:
            await client.request("enter", tournament=code)
        await ada.go(f"t/{code}")
        await check_dialog(ada, "tournament.edit")
        await own.request("start_tournament", tournament=code)
    await expect(ada.page.locator(".heat-lobby .roster li")).to_have_count(2)
    await check_screen(ada.page)
    await ada.by_key("tournament.bracket").click()
    await expect(ada.page.locator(".summons")).to_be_visible()
    await check_screen(ada.page)
    await ada.by_key("tournament.call.go").click()
    await expect(ada.page.locator(".heat-lobby")).to_be_visible()
    await sid.request("withdraw", tournament=code)
    await ada.dealt()
    await ada.by_key("play.resign").first.click()
    await ada.by_key("play.resign").last.click()
    await expect(ada.by_key("tournament.places")).to_be_visible()
    await check_screen(ada.page)
    await ada.by_key("tournament.places").click()
    await expect(ada.page.locator(".places")).to_be_visible()
    await check_screen(ada.page)
