"""A browser stays the same player through erased storage, a wrong link and a lost device."""

import re

import pytest
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.wire import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("blocked", "SecurityError"); } })"""


async def test_a_profile_outlasts_erased_storage_a_wrong_link_and_its_device(visit, program):
    sid = await program()
    seat = await sid.join(await sid.create(countdown=0))
    ada = await visit("Ada", fresh=True)
    await ada.go(f"m/{seat.code}")
    await seat.until(lambda: len(seat.players) == 2)
    await seat.start()
    await ada.dealt()
    await seat.end()
    await ada.go("profile")
    name = ada.page.locator("h1 bdi")
    await expect(name).to_have_text("Ada")
    mark = await ada.page.locator("h1 .mark").inner_text()
    await ada.remembers("cookie")
    await ada.page.evaluate("localStorage.clear()")
    await ada.page.reload()
    await expect(ada.page.locator("h1")).to_have_text(f"Ada {mark}")
    (cookie,) = await ada.page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert cookie["path"] == "/skippy-identity"
    assert (await ada.page.request.get(f"{ada.url}skippy-identity")).status == 403

    tab = await ada.page.context.new_page()
    await tab.goto(f"{ada.url}profile")
    await expect(tab.locator("h1 bdi")).to_have_text("Ada")
    await ada.press("Link a device")
    await ada.page.get_by_label("or recovery key").fill((await sid.club.link_code()).code)
    await ada.press("Link")
    await ada.sees("stops being Ada, with 1 game played")
    await ada.press("Leave and link")
    await expect(tab.locator("h1 bdi")).to_have_text("Sid")
    await ada.press("Undo link")
    await ada.sees("stops being Sid, and becomes Ada")
    await ada.press("Unlink")
    await expect(tab.locator("h1 bdi")).to_have_text("Ada")
    await expect(name).to_have_text("Ada")

    await ada.press("Make a recovery key")
    key = await ada.page.get_by_label("Recovery key", exact=True).input_value()
    phone = await visit(device=PHONE)
    await phone.go("profile")
    await phone.press("Link a device")
    await phone.page.get_by_label("or recovery key").fill(key)
    await phone.press("Link")
    await phone.sees("this one · linked")
    await phone.passes_axe()
    await phone.button("Unlink").first.click()
    await phone.press("Unlink")
    await expect(ada.page.locator("h1 .mark")).not_to_have_text(mark)
    await ada.page.reload()
    await ada.sees("This device was unlinked")

    await phone.press("Erase my profile")
    await phone.sees("This can't be undone")
    await phone.press("Erase for good")
    await expect(phone.page.locator("h1 bdi")).not_to_have_text("Ada")

    async def is_erased_for_rival():
        return (await sid.club.history()).matches[0].against[0].startswith("Erased ")

    await eventually(is_erased_for_rival)


@pytest.mark.parametrize("erased", [False, True])
async def test_a_cookie_for_the_whole_site_gives_way_to_one_with_a_path(visit, erased):
    ada = await visit("Ada", fresh=True)
    context = ada.page.context
    await ada.go()
    await ada.remembers("cookie")
    (own,) = await context.cookies()
    await context.clear_cookies()
    await context.add_cookies([own | {"name": own["name"].replace("identity-", ""), "path": "/"}])
    await ada.page.evaluate(
        """(erased) => Object.keys(localStorage)
            .filter((key) => erased || key.endsWith("cookie"))
            .forEach((key) => localStorage.removeItem(key))""",
        erased,
    )
    await ada.page.reload()
    await ada.remembers("cookie")
    (left,) = await context.cookies()
    assert [left[x] for x in ("name", "path", "value")] == [
        own[x] for x in ("name", "path", "value")
    ]


async def test_blocked_storage_keeps_the_seat_or_warns_first(visit, program):
    sid = await program()
    seat = await sid.join(await sid.create())
    ada = await visit(fresh=True)
    await ada.page.add_init_script(BLOCK_STORAGE)
    await ada.go(f"m/{seat.code}")
    await ada.page.get_by_label("Your name").fill("Ada")
    async with ada.page.expect_response(lambda x: '"named":true' in (x.request.post_data or "")):
        await ada.page.keyboard.press("Enter")
    rows = ada.page.locator(".roster li")
    seated = [re.compile("Sid.*Not ready"), re.compile("Ada.*you.*Not ready")]
    await expect(rows).to_have_text(seated)
    await ada.page.reload()
    await expect(rows).to_have_text(seated)
    await expect(ada.page.get_by_text("will forget you")).to_have_count(0)

    await ada.page.route("**/skippy-identity", lambda route: route.fulfill(body="null"))
    await ada.go()
    await ada.sees("This browser will forget you")
