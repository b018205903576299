"""The daily deal, series, ratings, quick races and profiles."""

import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.support.browser import PHONE
from tests.support.club import secret_line, settle
from tests.support.racing import play_line
from tests.support.server import running

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(loop_scope="session")
async def server(tmp_path, clock):
    """A server with empty boards, whose clock starts at 01:00 UTC."""
    clock.skip((25 * 3600_000 - clock() % 86_400_000) / 1000)
    async with running({"data": tmp_path}, clock=clock) as server:
        yield server


@pytest.fixture
def club(server):
    return server.url


async def lead(visitor, server):
    """Bring a card home, without which a race decides nothing."""
    await visitor.dealt()
    dealt, line = await secret_line(server, visitor.page.url[-6:], home=2)
    await visitor.play(dealt, dealt.board, line)


def rows(visitor, table):
    return visitor.page.get_by_role("group", name=table).locator("tbody tr")


async def short_race(server, clock, *clients):
    """The first wins, and all are rated."""
    code = await clients[0].create(countdown=0, ranked=True)
    seats = [await client.join(code) for client in clients]
    await seats[0].start()
    clock.skip(30)
    for seat in seats:
        await seat.until(lambda seat=seat: seat.dealt)
        home = 26 if seat is seats[0] else 12
        await play_line(seat, (await secret_line(server, code, home))[1])
        await seat.resign()
    return code


async def test_the_daily_deal_counts_once_and_opens_the_next_day(club, clock, visit):
    ada = await visit("Ada", club)
    await ada.go()
    await ada.choose_way("Daily deal")
    await ada.sees("Be the first")
    await ada.press("Play today's deal")
    await ada.dealt()
    attempt, opening = ada.page.url, await ada.board()
    await ada.click("s")
    await ada.page.keyboard.press("z")
    await ada.glimpses("A draw can't be undone")
    await ada.resign()
    await ada.sees("You are 1st of 1, with 1 card home in 1 move.")
    await expect(ada.page.get_by_label("Your result")).to_have_value(re.compile("place 1 of 1"))
    await ada.sees("Too few moves for a score")
    await ada.passes_axe()

    await ada.page.goto(attempt)
    await ada.sees("Today's board")
    await ada.press("Play again for practice")
    await ada.resign()
    await ada.sees("This try, 1 card home in 0 moves, was for practice.")
    await expect(rows(ada, "The daily board")).to_have_count(1)

    clock.skip(86_400)
    await ada.go("daily")
    await ada.page.locator("li", has_text="1 player").get_by_role("link").click()
    await expect(rows(ada, "The daily board").get_by_text("Replay")).to_have_js_property(
        "href", attempt
    )
    await ada.press("Race the best")
    await ada.dealt()
    await expect(ada.page.locator(".rival", has_text="ghost")).to_be_visible()
    assert await ada.board() == opening


async def test_a_series_from_one_link_with_a_late_arrival(club, server, visit, program):
    sid = await program("Sid", club)
    ada, bea = await visit("Ada", club), await visit("Bea", club, device=PHONE)
    await ada.go()
    await ada.choose_way("Play a series")
    await ada.page.get_by_label("Rounds").fill("2")
    await ada.press("Open the lobby")
    await ada.sees("Round 1 of 2")
    code = re.search(r"/party/(\w+)$", await ada.page.get_by_label("Invite link").input_value())[1]
    first = await sid.join((await sid.club.series(code)).match)
    await ada.press("More settings")
    await ada.page.get_by_label("Countdown").select_option(label="None")
    await ada.press("Start now")
    await first.until(lambda: first.dealt)
    await first.resign()
    await lead(ada, server)
    await ada.resign()
    await ada.sees("After round 1 of 2")
    # The next lobby would wait for a player who stays on the results.
    await first.leave()

    await bea.go()
    await bea.page.get_by_label("Race code").fill(code.lower())
    await bea.press("Join")
    await expect(rows(bea, "The series").locator("bdi")).to_have_text(["Ada", "Sid"])
    await bea.passes_axe()
    await ada.press("Next round")
    await ada.sees("Round 2 of 2")
    await bea.press("Join round 2")
    await bea.press("I'm ready")
    await lead(ada, server)
    for racer in (ada, bea):
        await racer.dealt()
        await racer.resign()
    await ada.sees("You won the series!")
    await expect(rows(ada, "The series")).to_have_text(["1Adayou1st1st4", "2Sid2nd–1", "2Bea–2nd1"])
    await bea.go(f"s/{code}")
    await bea.sees("Ada wins the series")
    await ada.press("New series")
    await ada.sees("Round 1 of 2")


async def test_a_quick_race_pairs_two_people_and_rates_them(club, server, clock, visit, program):
    ada, namesake = await visit("Ada", club), await program("ada", club)
    await ada.go()
    await ada.choose_way("Quick race")
    await ada.sees("Looking for a rival")
    seat = await namesake.join((await namesake.club.quick()).match)
    await ada.glimpses(within=".countdown")
    await expect(ada.page.locator(".rival .mark").last).to_have_text(f"#{namesake.player[:4]}")
    clock.skip(10)
    await ada.dealt()
    await seat.until(lambda: seat.dealt)
    clock.skip(60)
    dealt, line = await secret_line(server, seat.code, home=26)
    await play_line(seat, line)
    # On any deal that takes ten moves, without which a player does not count as having played.
    await ada.play(dealt, dealt.board, (await secret_line(server, seat.code, home=12))[1])
    await ada.resign()
    await seat.resign()
    await seat.until(lambda: seat.phase == "finished")
    won = (await namesake.club.result(seat.code)).players[0]
    await expect(rows(ada, "Standings").first).to_contain_text(f"{won.rating}?+{won.change}")

    await ada.press("Rematch")
    await ada.sees("Not ready")
    again = await namesake.join(await seat.rematch())
    clock.stop()
    await again.ready()
    await expect(ada.page.locator(".countdown")).to_be_visible()
    clock.resume()
    await ada.go()

    players = [x.player for x in (await namesake.club.result(seat.code)).players]
    await settle(server.node.store, players, ["ada", "Ada"])
    await ada.press("Leaderboard")
    await expect(rows(ada, "Ratings").last).to_contain_text(f"2Ada#{players[1][:4]}you61")
    await ada.passes_axe()
    await rows(ada, "Ratings").first.get_by_role("link").click()
    await ada.sees("won 49, lost 12")
    await expect(ada.button("Link a device")).to_have_count(0)


async def test_a_bot_is_offered_when_nobody_comes(club, visit, program):
    ada = await visit("Ada", club, fresh=True)
    await ada.page.clock.install()
    await ada.go("quick")
    await ada.sees("Looking for a rival")
    await ada.page.clock.fast_forward(15_000)
    await ada.press("Race a bot instead")
    await expect(ada.page.locator(".rival", has_text="bot")).to_be_visible()
    assert [race["total"] for race in await (await program(url=club)).races()] in ([], [0])


async def test_a_linked_device_takes_the_profile_and_can_rename_it(
    club, server, clock, visit, program
):
    sid, bea = await program("Sid", club), await program("Bea", club)
    codes = [await short_race(server, clock, sid, bea) for _ in range(11)]
    for code in codes:
        await sid.club.result(code)
    phone = await visit("Nobody", club, device=PHONE)
    await phone.go(f"p/{sid.player}")
    await expect(rows(phone, "Matches")).to_have_count(10)
    await expect(rows(phone, "Matches").get_by_role("link")).to_have_count(0)

    await phone.press("Profile")
    await phone.sees("No matches yet")
    await phone.press("Link a device")
    typed = phone.page.get_by_label("Code from your other device")
    await typed.fill("AAAA-AAAA")
    await phone.press("Link")
    await phone.glimpses("That code is wrong")
    await typed.fill((await sid.club.link_code()).code.lower())
    await phone.press("Link")
    await phone.sees("won 11, lost 0")
    await expect(phone.page.get_by_role("img", name="over 11 rated races")).to_be_visible()
    await phone.passes_axe()

    await phone.press("Change name")
    await phone.page.get_by_label("Your name").press_sequentially("Sidney")
    await phone.press("Save")
    await expect(phone.page.locator("h1 bdi")).to_have_text("Sidney")
    assert (await bea.club.profile(sid.player)).name == "Sidney"

    await phone.page.reload()
    await phone.press("Link a device")
    await phone.press("Get a code")
    await bea.club.link_device(await phone.page.locator(".link-code").inner_text())
    assert bea.player == sid.player
    await phone.press("Close")
    await phone.press("Next page")
    await phone.sees("11–11 of 11")
    await rows(phone, "Matches").get_by_role("link").click()
    await phone.sees(f"Replay {codes[0]}")
