"""A player who is left behind: help, the way back, and a rematch that is evened out."""

import re

import pytest
from playwright.async_api import expect

from engine.game import deal
from tests.support.boards import careless_line
from tests.support.browser import DEAD_END, PHONE
from tests.support.racing import play_line
from tests.support.screen_checks import PSEUDO, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_stuck_player_goes_back_takes_a_hint_and_evens_out_the_rematch(visit, program):
    dealt = deal(DEAD_END)
    line = careless_line(dealt)
    sid, ada = await program(), await visit("Ada", device=PHONE, language=PSEUDO)
    await ada.go()
    await expect(ada.by_key("home.raceFriends")).to_be_visible()
    assert (await ada.page.locator(".code-box input").bounding_box())["width"] >= 90
    async with ada.same_player() as host:
        stuck = await host.join(await host.create(seed=DEAD_END, countdown=0))
        winner = await sid.join(stuck.code)
        await stuck.handicap(sid.player, 2)
        await stuck.start()
        await winner.until(lambda: winner.racing)
        for move in line:
            if winner.racing:
                winner.play(move)
                await winner.settled()
        await play_line(stuck, [str(move) for move in line])

    await ada.go(f"m/{stuck.code}")
    await ada.shows(stuck.board)
    await ada.glimpses("Sid", within=".notice.offered")
    await winner.react("cheer")
    await ada.glimpses(re.compile("Sid.*👏"), within=".rival")
    await check_screen(ada.page)

    await ada.by_key("play.hint").click()
    await ada.page.locator(".asking .primary").last.click()
    await expect(ada.page.locator(".asking")).to_have_count(0)
    await ada.by_key("play.hint").click()
    await expect(ada.page.locator(".hinted").first).to_be_visible()
    shown = await ada.board()
    await ada.page.reload()
    await ada.dealt()
    assert await ada.board() == shown

    await ada.by_key("play.resign").click()
    await ada.by_key("play.resign").last.click()
    await expect(ada.page.locator(".even-rematch")).to_be_visible()
    await check_screen(ada.page)
    await ada.by_key("race.evenOut").click()
    await ada.by_key("race.handicaps").click()
    await check_screen(ada.page)
    rematch = await sid.join(await winner.rematch())
    await rematch.until(lambda: any(row.ready for row in rematch.players))
    assert not rematch.lopsided and max(row.goal for row in rematch.players) == 104
