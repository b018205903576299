"""Each screen in a stretched, right-to-left language: no English, and nothing out of its box."""

import pytest
from playwright.async_api import expect

from engine.game import deal
from tests.support.boards import careless_line
from tests.support.browser import DEAD_END
from tests.support.screen_checks import PSEUDO, check_screen, screen_faults

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def check_dialog(ada, key):
    await ada.by_key(key).last.click()
    await expect(ada.page.locator("dialog")).to_be_visible()
    await check_screen(ada.page)
    await ada.page.keyboard.press("Escape")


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
