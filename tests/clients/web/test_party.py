"""An evening behind one link, and a walk through it with second tabs, Back and reload."""

import random
import re

import pytest
from playwright.async_api import expect

from clients.sdk import Refused
from tests.support.browser import PHONE, Visitor
from tests.support.wire import eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")

NARROW = PHONE | {"viewport": {"width": 320, "height": 640}}


async def open_party(owner):
    """From the home page. Gives the party's code."""
    await owner.go()
    await owner.press("Race friends")
    await owner.press("More settings")
    await owner.page.get_by_label("Countdown").select_option(label="None")
    link = await owner.page.get_by_label("Invite link").input_value()
    assert owner.page.url == link
    return re.fullmatch(re.escape(owner.url) + r"party/(\w{6})", link)[1]


async def say(visitor, text):
    await visitor.page.get_by_label("Message").fill(text)
    await visitor.press("Send")


async def use_tool(host, *presses):
    await host.press("Host tools")
    for name in presses:
        await host.press(name)
    await host.page.keyboard.press("Escape")


async def is_locked_out(client, party):
    try:
        await client.request("party", party=party)
    except Refused:
        return True
    return False


def line_of(visitor, name):
    return visitor.page.locator(".roster li", has_text=name)


async def test_an_evening_behind_one_link(visit, program):
    ada, bea, wes = await visit("Ada"), await visit("Bea", device=NARROW), await visit("Wes")
    party = await open_party(ada)
    observer = await program()
    first = (await observer.request("party", party=party))["match"]
    await ada.press("Host tools")
    await ada.page.get_by_label("Title").fill("Friday <b>night")
    await ada.press("Save")
    await ada.press("Close")
    await bea.go()
    await bea.page.get_by_label("Race code").fill(party.lower())
    await bea.press("Join")
    await bea.sees("Friday <b>night")
    await expect(line_of(bea, "Ada")).to_contain_text("owner")
    assert await bea.page.evaluate("document.documentElement.scrollWidth") == 320

    # The lock, the invite page and the tools follow the state, and reach a spectator.
    lock = ada.page.get_by_label("Lock: no new players")
    await lock.click()
    await eventually(lambda: is_locked_out(observer, party))
    await wes.go(f"party/{party}?watch")
    await wes.sees("locked this party")
    await expect(lock).to_be_checked()
    await lock.click()
    await say(wes, "buy my cards")
    await bea.press("Hide what Wes says")
    await expect(bea.page.get_by_role("log", include_hidden=True)).to_have_text("")
    await ada.sees("buy my cards")
    await ada.press("Host tools")
    await ada.passes_axe()
    await ada.press("Mute Wes")
    await wes.sees("You can't chat here now")
    for name in "Delete lines of Wes", "Delete lines", "Close":
        await ada.press(name)
    await expect(ada.page.get_by_text("buy my cards")).to_have_count(0)

    # The owner goes home, and is still the owner on coming back.
    await ada.page.go_back()
    await bea.sees("You are standing in as host while Ada is away")
    await bea.press("Host tools")
    await expect(bea.button("Remove Wes")).to_be_visible()
    await expect(bea.button("Remove Ada")).to_have_count(0)
    await ada.page.get_by_role("link", name="Friday <b>night").click()
    await bea.sees("You are no longer a host")
    await bea.press("Close")

    # A line that the start interrupts plays nothing, and is kept through the finish too.
    await bea.page.get_by_label("Message").press_sequentially("goo")
    await ada.press("Start now")
    await bea.dealt()
    await bea.type_on("d ga")
    await expect(bea.page.locator(".figure", has_text="moves")).to_have_text("0moves")
    await bea.press("Chat")
    await ada.resign()
    await ada.press("End the race")
    await ada.press("End it")
    for racer in ada, bea:
        await racer.sees("No winner")
    await expect(bea.page.get_by_label("Message")).to_have_value("good ga")
    await expect(bea.page.get_by_label("Message")).to_be_focused()

    # One conversation and one table, wherever each of them is.
    await use_tool(ada, "Remove Wes", "Remove")
    await wes.sees("The host removed you")
    await ada.press("Rematch")
    await ada.sees("Waiting for Bea")
    await bea.page.keyboard.type("me\n")
    await ada.sees("good game")
    await bea.press("Close")
    await expect(ada.page.get_by_role("group", name="The evening")).to_contain_text("Bea")
    await bea.press("Replay")
    await bea.sees(f"Replay {first}")
    await bea.press("Join it")
    await bea.press("I'm ready")
    await ada.dealt()
    await wes.go(f"party/{party}")
    await wes.sees("You can't come in yet")
    await use_tool(ada, "Let Wes back in")
    await wes.sees("This race is under way")


async def test_a_stranger_gets_no_way_from_a_public_race_to_its_party(visit, program):
    sid, eve = await program(), await visit("Eve")
    seat = await sid.join(await sid.create(countdown=0, public=True))
    await eve.go(f"m/{seat.code}?watch")
    await eve.sees("You are watching.")
    assert eve.page.url == f"{eve.url}m/{seat.code}"
    await seat.start()
    await seat.resign()
    await seat.until(lambda: seat.phase == "finished")
    after = await sid.join(await seat.rematch())
    await eve.sees("Join the next race")
    await after.configure(public=False)
    for view, landmark in ("?results", "Standings"), ("", "Cards home"):
        await eve.go(f"m/{seat.code}{view}")
        await eve.sees(landmark)
        assert not re.search(f"{after.code}|{seat.party}|next race", await eve.page.content())


async def test_tabs_back_and_reload_cost_no_seat_and_no_party(visit, program):
    """After each step the player is back on the present screen, and the server agrees."""
    dice, observer = random.Random(12), await program("Obs")
    ada, bea = await visit("Ada", fresh=True), await visit("Bea", device=PHONE, fresh=True)
    party = await open_party(ada)
    link = f"party/{party}"
    await bea.go()
    await bea.go(link)
    owner = (await observer.request("party", party=party))["owner"]
    # Between races the party's link shows its page, and a race's own its results.
    screens = {"lobby": ".roster", "racing": ".table [data-card]", "finished": ".results, .party"}

    async def arrives(who, phase):
        await expect(who.page.locator(screens[phase]).first).to_be_visible()

    async def reload(who, phase):
        await who.page.reload()

    async def home_and_back(who, phase):
        await who.press("Skippy Race home")
        await who.sees("Same cards")
        await who.page.go_back()

    async def back_and_forward(who, phase):
        await who.press("Skippy Race home")
        await who.page.locator(".parties a").click()
        await arrives(who, phase)
        await who.page.go_back()
        await who.sees("Same cards")
        await who.page.go_forward()

    async def second_tab(who, phase):
        tab = Visitor(await who.page.context.new_page(), who.touch)
        await tab.page.goto(who.url + link)
        await arrives(tab, phase)
        if phase != "finished":
            await who.sees("Playing elsewhere")
        await who.press("Skippy Race home")
        await holds(phase)
        await tab.page.close()
        who.errors += tab.errors
        await who.page.go_back()

    async def holds(phase):
        now = await observer.request("party", party=party)
        state = await observer.request("look", match=now["match"])
        assert (now["owner"], state["phase"]) == (owner, phase)
        if phase != "finished":
            seats = {(row["name"], row["status"]) for row in state["players"]}
            assert seats == {("Ada", "racing"), ("Bea", "racing")}

    async def move_on(phase):
        if phase == "lobby":
            await ada.press("Start now")
        elif phase == "racing":
            await use_tool(ada, "End the race", "End it")
        else:
            for who in ada, bea:
                await who.go(link)
                await who.press("Last results")
            await bea.press("Rematch")
            await ada.press("Join the rematch")

    steps = [reload, home_and_back, back_and_forward, second_tab]
    for phase in screens:
        for who in ada, bea:
            await arrives(who, phase)
        for step in dice.sample(steps, len(steps)):
            who = dice.choice([ada, bea])
            await step(who, phase)
            await arrives(who, phase)
            await holds(phase)
        await move_on(phase)
    for who in ada, bea:
        await arrives(who, "racing")
