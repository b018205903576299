"""Races from the invite to the replay."""

import asyncio
from functools import partial

import pytest
import pytest_asyncio
from playwright.async_api import expect

from engine.game import deal, finishing_moves
from engine.race import read_record, timelines
from tests.conformance import SEED, WIN
from tests.support.browser import PHONE
from tests.support.racing import board_after, play_line
from tests.support.server import running
from tests.support.wire import Wires, lobby

pytestmark = pytest.mark.asyncio(loop_scope="session")

DEALT = deal(SEED)


def tile(player):
    return f'[data-player="{player}"]'


def standings(visitor):
    return visitor.page.get_by_role("group", name="Standings", exact=True)


@pytest_asyncio.fixture(loop_scope="session")
async def with_par(tmp_path):
    async with running({"data": tmp_path}, par=True) as server:
        yield server


async def test_two_browsers_and_a_program_race_while_a_fourth_watches(with_par, visit, program):
    visit = partial(visit, url=with_par.url)
    sid = await program("Sid", with_par.url)
    code = await sid.create(seed=SEED, countdown=0)
    seat = await sid.join(code)
    ada, bea, wes = await visit(sound=True), await visit("Bea", device=PHONE), await visit("Wes")
    await ada.go(f"m/{code.lower()}")
    await ada.page.get_by_label("Your name").fill("Ada")
    await ada.press("Join the race")
    await bea.go(f"m/{code}")
    await wes.go(f"m/{code}?watch")
    await seat.until(lambda: seat.total == 3)
    ids = {row.name: row.player for row in seat.players}
    await seat.ready()
    for racer in (ada, bea):
        await racer.press("I'm ready")
    for racer in (ada, bea):
        await racer.shows(DEALT.board)

    await seat.until(lambda: seat.dealt)
    await play_line(seat, WIN[:60])
    ada_board = await ada.play(DEALT, DEALT.board, WIN[:20])
    bea_board = await bea.play(DEALT, DEALT.board, WIN[:15])
    for name, board in {"Sid": board_after(60), "Ada": ada_board, "Bea": bea_board}.items():
        await wes.shows(board, tile(ids[name]))
    await wes.sees("1 watching")
    await expect(ada.page.locator(".rival bdi")).to_have_text(["Sid", "Ada", "Bea"])

    own = bea.page.locator(".rival.you")
    hue = next(name for name in (await own.get_attribute("class")).split() if "hue-" in name)
    await bea.page.reload()
    await bea.shows(bea_board)
    await expect(own).to_contain_class(hue)
    await expect(wes.page.locator(tile(ids["Bea"]))).to_contain_class(hue)
    await bea.press("Undo")
    await wes.shows(board_after(14), tile(ids["Bea"]))
    await wes.press("Follow the leader")
    await expect(wes.page.locator(".tile bdi")).to_have_text(["Sid"])

    last_by_hand = next(n for n in range(len(WIN)) if finishing_moves(board_after(n), 104))
    # Three browsers would take a minute to draw the middle of her game.
    token = await ada.page.evaluate("JSON.parse(localStorage['skippy.token'])")
    async with Wires() as wires:
        await (await wires(with_par, token=token)).play(code, WIN[20 : last_by_hand - 5], n=20)
    await ada.page.reload()
    await ada.shows(ada_board := board_after(last_by_hand - 5))
    await ada.play(DEALT, ada_board, WIN[last_by_hand - 5 : last_by_hand])
    await ada.sees("You won!")
    await expect(ada.button("Resign")).to_be_disabled()
    await expect(wes.page.locator(".tile bdi")).to_have_text(["Ada"])
    await ada.press("Watch the others")
    await ada.shows(board_after(60), tile(ids["Sid"]))
    await play_line(seat, WIN[60:])
    await bea.resign()
    for person in (ada, bea, wes):
        await expect(standings(person).locator("bdi")).to_have_text(["Ada", "Sid", "Bea"])
    await expect(standings(ada).locator(".you")).to_contain_text("par")

    await wes.press("Replay")
    await wes.press("Pause")
    games = timelines(read_record(await sid.record(code)))
    for at in (games[0].frames[50].at, 0, games[0].time):
        await wes.page.get_by_label("Timeline").fill(str(at))
        for game in games:
            await wes.shows(game.frame_at(at).board, tile(game.who.player))
    await expect(wes.page.locator(".chart .lead")).not_to_have_count(0)
    # A spectator is at the party on the results, but not in a replay.
    await wes.press("Results")

    await ada.press("Rematch")
    await ada.sees("Waiting for")
    await bea.press("Join the rematch")
    await expect(bea.page.locator(".roster bdi")).to_have_text(["Ada", "Bea", "Sid", "Wes"])


async def test_a_host_sets_a_race_up_from_the_home_page(visit):
    ada, bea = await visit(), await visit("Bea")
    await ada.go()
    await ada.page.get_by_label("Your name").fill("Ada")
    await ada.press("Race friends")
    await ada.page.get_by_label("Goal").select_option(label="Sprint to 26")
    await ada.press("More settings")
    await ada.page.get_by_label("List as a public race").click()
    await ada.press("Add a bot")
    await expect(ada.page.locator(".roster li", has_text="bot")).to_have_count(1)
    await expect(ada.page.locator(".qr")).not_to_have_js_property("naturalWidth", 0)

    await bea.go()
    await bea.show_more_ways()
    await bea.page.locator("li", has_text="26 cards").get_by_role("link", name="Join").click()
    await bea.sees("Sprint to 26 cards")
    await bea.page.get_by_label("Message").fill("good luck")
    await bea.press("Send")
    await ada.sees("good luck")

    for name in "Host tools", "Hand over to Bea", "Hand over":
        await ada.press(name)
    await bea.press("Host tools")
    await bea.press("Remove Ada")
    await bea.press("Remove")
    await ada.sees("The host removed you")


async def test_racing_a_bot_takes_one_click_and_has_no_hints(visit):
    ada = await visit()
    await ada.go()
    await ada.choose_way("Race a bot")
    await ada.dealt()
    await expect(ada.page.locator(".rival", has_text="bot")).to_be_visible()
    await ada.page.keyboard.press("n")
    await ada.glimpses("no hints in a race")

    await ada.press("Skippy Race home")
    await ada.press("Back to the race")
    await ada.resign()
    await ada.sees("Tortoise wins")
    await ada.sees("played out at once")

    await ada.press("Skippy Race home")
    await ada.choose_way("Try a sprint: a bot, 26 cards")
    await ada.sees("1/26")


async def test_a_spectator_joins_late_and_a_second_tab_takes_the_seat(visit, program):
    sid = await program()
    seat = await sid.join(await sid.create(seed=SEED, countdown=0))
    await seat.start()
    ada = await visit(fresh=True)
    await ada.go(f"m/{seat.code}")
    await ada.sees("This race is under way")
    await ada.press("Watch")
    await ada.shows(DEALT.board, tile(sid.player))
    await ada.press("Join late")
    await ada.shows(DEALT.board)
    await expect(ada.page.locator(".figure", has_text="of 2")).to_have_text("–of 2")

    other = await ada.page.context.new_page()
    await other.goto(ada.page.url)
    await ada.press("Play here")
    await expect(other.get_by_text("Playing elsewhere")).to_be_visible()
    await ada.dealt()
    await ada.shows(await ada.play(DEALT, DEALT.board, WIN[:2]))


async def test_a_race_of_500_shows_leaders_and_neighbours_and_pages_the_boards(visit, site):
    async with Wires() as wires:
        field = [await wires(site, f"Racer {number}") for number in range(499)]
        # The order matters only at either end, and each round of pushes goes to all who are in.
        code = await lobby(*field[:24])
        await asyncio.gather(*(wire.ok("join", match=code) for wire in field[24:-1]))
        await field[-1].ok("join", match=code)
        await field[0].ok("start", match=code)
        leader = field[20]
        await leader.play(code, WIN[:20])
        ada, wes = await visit(), await visit()
        await ada.go(f"m/{code}")
        await ada.press("Join late")
        await expect(ada.page.locator(".rival.you b")).to_have_text("500")
        await expect(ada.page.locator(".rival bdi").first).to_have_text("Racer 20")
        await expect(ada.page.locator(".rival bdi").nth(-2)).to_have_text("Racer 498")
        await ada.click("t11")
        await ada.sees("2nd")

        await wes.go(f"m/{code}?watch")
        await expect(wes.page.locator(".tile")).to_have_count(12)
        await wes.press("Follow the leader")
        await wes.shows(board_after(20), tile(leader.player))
        await wes.press("All boards")
        await wes.press("Next boards")
        await wes.sees("2/42")
        await wes.press("Enlarge the board of Racer 20")
        await leader.play(code, WIN[20:25], n=20)
        await wes.shows(board_after(25), ".tile:only-child")

        await field[0].ok("end", match=code)
        await expect(standings(ada).locator("tbody tr")).to_have_count(500)
