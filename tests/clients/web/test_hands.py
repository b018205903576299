"""The first minute, slips of the hand, and sound."""

import re

import pytest
from playwright.async_api import expect

from engine.game import DRAW, best_move, deal
from tests.conformance import SEED
from tests.support.browser import PHONE
from tests.support.wire import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

FRIDAY = deal("friday")
# Counts the notes that are started, tells when sound is possible, and lets a test hide the tab.
_LISTEN = """
    window.notes = 0;
    window.AudioContext = class extends AudioContext {
        constructor() { super(); window.canSound = () => this.state === 'running'; }
    };
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
    Object.defineProperty(document, 'hidden', {get: () => window.away ?? false});
"""


async def test_a_newcomer_learns_on_a_phone_and_is_not_asked_again(visit):
    ada = await visit(device=PHONE)
    await ada.go()
    await ada.press("Show me how")
    await ada.sees("Tap the Queen of hearts")
    await ada.page.evaluate("history.back()")
    await ada.sees("Race friends")
    await ada.press("Learn by playing")
    await ada.sees("Tap the Queen of hearts")
    await ada.passes_axe()
    opening = await ada.board()
    await ada.click("t1")
    await ada.glimpses("Play the glowing card")
    assert await ada.board() == opening
    for done in range(1, 10):
        await ada.click(await ada.page.locator(".taught").get_attribute("data-place"))
        await expect(ada.page.locator(".dots .done")).to_have_count(done)
    await ada.press("All home")
    await ada.press("Let's play")
    # A page that is slow to open the race misses its countdown.
    await ada.sees(re.compile("Bring 26 cards home|^1/26$"))
    await ada.go()
    await ada.sees("Learn by playing")
    await expect(ada.button("Show me how")).to_have_count(0)


async def test_the_countdown_ends_the_lesson_and_calls_a_hidden_tab_back(visit, program):
    sid = await program()
    seat = await sid.join(await sid.create(seed=SEED, countdown=1))
    ada = await visit("Ada", sound=True, fresh=True)
    await ada.page.add_init_script(_LISTEN)
    await ada.go(f"m/{seat.code}")
    await ada.button("I'm ready").dblclick()
    await ada.sees("Waiting for Sid.")
    await ada.press("Show me how")
    await ada.sees("Bring the cards home")
    await ada.page.keyboard.press("r")
    await ada.sees("Build up by suit")
    await seat.until(lambda: [row.ready for row in seat.players if row.name == "Ada"] == [True])

    await ada.page.wait_for_function("() => canSound()")
    await ada.page.evaluate("away = true, notes = 0")
    await seat.start()
    await expect(ada.page).to_have_title(re.compile("Your race is on"))
    await ada.page.wait_for_function("() => notes >= 6")
    await expect(ada.page.locator(".lesson")).to_have_count(0)
    await ada.shows(deal(SEED).board)
    await ada.page.evaluate("away = false, document.dispatchEvent(new Event('visibilitychange'))")
    assert await ada.page.title() == f"Race {seat.code} · Skippy Race"

    # However Chat was opened and closed, the space bar is the board's again.
    chat, stock = ada.button("Chat"), ada.place("s")
    for left, open_chat in ("38", chat.click), ("37", lambda: chat.press("Enter")):
        await open_chat()
        await ada.press("Close")
        await ada.page.keyboard.press("Space")
        await expect(stock).to_have_text(left)
        await expect(ada.page.locator("dialog")).to_have_count(0)

    await ada.page.evaluate("notes = 0")
    await seat.say("hello")
    await ada.page.wait_for_function("() => notes > 0")
    await ada.page.keyboard.press("m")
    await ada.page.reload()
    await ada.press("Chat")
    await seat.say("hush")
    await ada.sees("hush")
    assert await ada.page.evaluate("notes") == 0

    await seat.end()
    # This short replay would soon have played to its end.
    await ada.stop_clock()
    await ada.go(f"m/{seat.code}?t=0")
    await ada.page.get_by_label("Speed").dispatch_event("pointerdown")
    await ada.page.get_by_label("Speed").focus()
    await ada.page.keyboard.press("ArrowRight")
    await expect(ada.page.get_by_label("Timeline")).not_to_have_value("0")
    await ada.press("Step back")
    await ada.page.keyboard.press("Space")
    await expect(ada.button("Pause")).to_be_visible()


async def test_two_hidden_tabs_chime_once(visit, program):
    sid = await program()
    cup = await sid.request("create_tournament", title="Cup", heat_size=2)
    ada = await visit("Ada", sound=True, fresh=True)
    await ada.page.context.add_init_script(_LISTEN)
    await ada.go()
    await ada.sees("Race friends")
    async with ada.same_player() as same:
        for client in (sid, same):
            await client.request("enter", tournament=cup["tournament"])
    tabs = [ada.page, await ada.page.context.new_page()]
    for tab in tabs:
        await tab.goto(ada.url)
        await expect(tab.get_by_text("Cup")).to_be_visible()
        # A tap on anything unlocks the sound.
        await tab.locator("h1").click()
        await tab.wait_for_function("() => window.canSound?.()")
        await tab.evaluate("away = true, document.dispatchEvent(new Event('visibilitychange'))")
    await sid.request("start_tournament", tournament=cup["tournament"])
    for tab in tabs:
        await expect(tab).to_have_title(re.compile("Your race is on"))

    async def notes():
        return sum([await tab.evaluate("notes") for tab in tabs])

    await eventually(notes)
    # By now the other tab has decided too.
    for tab in tabs:
        await expect(tab).to_have_title(re.compile("🃏"))
    assert await notes() == 6


async def test_a_chat_line_that_the_start_cuts_short_plays_nothing(visit, program):
    sid = await program()
    seat = await sid.join(await sid.create(seed=SEED, countdown=0))
    ada = await visit("Ada")
    await ada.go(f"m/{seat.code}")
    await ada.page.get_by_label("Message").fill("good")
    await seat.start()
    await ada.dealt()
    await ada.type_on(" luck, friends")
    await ada.shows(deal(SEED).board)
    await ada.press("Chat")
    await expect(ada.page.get_by_label("Message")).to_have_value("good luck, friends")


async def test_a_double_click_is_one_move_and_keys_work_on_any_layout(visit):
    ada = await visit()
    await ada.resume_alone("friday", [])
    one = FRIDAY.play(FRIDAY.board, best_move(FRIDAY.board, "t1"))
    two = FRIDAY.play(one, best_move(one, "t1"))
    x, y = await ada.point("t1")
    await ada.page.mouse.dblclick(x, y - 20)
    await ada.shows(one)
    await ada.click("t1")
    await ada.shows(two)
    await ada.page.mouse.dblclick(*await ada.point("s"))
    await ada.shows(FRIDAY.play(two, DRAW))
    await ada.button("Undo").dblclick()
    await ada.shows(one)

    for key, board in (
        ({"key": "я", "code": "KeyZ", "ctrlKey": True}, FRIDAY.board),
        ({"key": "й", "code": "KeyQ"}, one),
        ({"key": "q", "code": "KeyA"}, two),
        ({"key": " ", "code": "Space", "repeat": True}, two),
    ):
        await ada.page.dispatch_event("body", "keydown", key)
        await ada.shows(board)

    await ada.page.mouse.move(0, 0)
    wanted, gold = ada.page.locator(".wanted").first, "rgb(255, 238, 176)"
    await expect(wanted).to_have_css("background-color", gold)
    await ada.press("Options")
    await ada.page.get_by_label("Mark cards that can go home").dblclick()
    await expect(wanted).not_to_have_css("background-color", gold)
