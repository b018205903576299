"""Games alone are never lost, and record files are held to what `skippy verify` says."""

import pytest
from playwright.async_api import expect

from engine.game import deal
from tests.conformance import SEED, WIN
from tests.support.browser import Visitor
from tests.support.racing import board_after
from tests.support.record_files import SOUND, UNSOUND, verdict_of_verify
from tests.support.web_modules import load

pytestmark = pytest.mark.asyncio(loop_scope="session")

DEALT = deal(SEED)


async def own_history(visitor):
    async with visitor.same_player() as client:
        return (await client.club.history()).total


async def test_two_windows_another_seed_and_a_reload_lose_nothing(visit):
    ada = await visit(fresh=True)
    await ada.resume_alone(SEED, WIN[:2])
    idle = Visitor(await ada.page.context.new_page(), False)
    await idle.page.goto(ada.page.url)
    await idle.dealt()
    await ada.play(DEALT, board_after(2), WIN[2:4])
    await idle.shows(board_after(4))
    await ada.go("play?seed=other")
    await ada.shows(deal("other").board)
    await ada.page.keyboard.press("Space")
    await idle.page.close(run_before_unload=True)

    # A window that has missed the other's steps neither undoes them nor loses its own.
    lengths = await (await load(ada.page, "solo/saved-games")).evaluate(
        """({saveGame, savedGames, deleteGame}) => {
            const copy = (...moves) => ({id: 'x', seed: 'x', steps: moves.map(move => [1, move])});
            for (const game of [copy('a', 'b', 'c'), copy('a'), copy('a', 'd')]) saveGame(game);
            const kept = savedGames().filter(({seed}) => seed === 'x');
            for (const {id} of kept) deleteGame(id);
            return kept.map(({steps}) => steps.length).sort();
        }"""
    )
    assert lengths == [2, 3]

    await ada.go()
    await ada.page.get_by_label("Your name").fill("Typed")
    await expect(ada.page.get_by_role("link", name="Resume")).to_have_count(2)
    await expect(ada.button("Show me how")).to_have_count(0)
    await ada.passes_axe()
    await ada.press("Resume")
    await ada.shows(board_after(4))
    await ada.resign()
    await ada.remembers("named")
    await ada.page.reload()
    await ada.sees("Game over")
    await ada.press("Challenge a friend")
    await expect(ada.page.locator("tr.you")).to_contain_text("Typed")
    challenge = ada.page.url
    await ada.page.goto(challenge.replace("/c/", "/m/") + "?results")
    await ada.sees("Standings")

    bo = await visit("Bo")
    await bo.page.goto(challenge)
    await bo.press("Race the ghosts")
    await bo.resign()
    await bo.press("Ranking")
    await bo.sees("of 2. Another attempt won't change that.")


async def test_practice_keeps_its_goal_and_goes_out_as_practice(visit, program):
    steps = [[1000 * n, move] for n, move in enumerate(WIN[:8], 1)]
    code = await (await program()).keep(SEED, [{"name": "Sid", "steps": steps}], 26)
    ada = await visit("Ada")
    await ada.go(f"m/{code}?t=5")
    await ada.press("Play on from here")
    await ada.shows(board_after(5))
    await ada.page.reload()
    await ada.shows(board_after(5))
    assert "skippy.game." not in await ada.page.evaluate("`${Object.keys(localStorage)}`")
    await ada.play(DEALT, board_after(5), WIN[5:6])
    await ada.resign()
    await ada.sees("Practice from move 5 of Sid's game")
    await ada.press("Try again")
    await ada.shows(board_after(5))
    await ada.sees("/26")
    await ada.resign()
    await ada.press("Challenge a friend")
    await expect(ada.page.locator("tbody")).to_contain_text("Practice from move 5")
    assert await own_history(ada) == 0

    await ada.go("play?seed=other")
    await ada.resign()
    await ada.sees("Game over")
    await expect(ada.button("Challenge a friend")).to_have_count(0)


async def test_a_file_gets_the_verdict_of_skippy_verify_and_changes_no_profile(visit):
    ada = await visit("Reader")
    await ada.go("replay")

    async def choose(name, data):
        file = {"name": f"{name}.jsonl", "mimeType": "text/plain", "buffer": data}
        await ada.page.locator("[type=file]").set_input_files(file)

    for name, (data, cause) in UNSOUND.items():
        verdict = verdict_of_verify(data)
        assert verdict.startswith(cause), name
        await choose(name, data)
        shown = verdict.replace("line", "Line", 1).replace("is not text", "This file is not text")
        await expect(ada.page.locator("main [role=alert]")).to_have_text(f"{shown}.")
    for name, data in SOUND.items():
        assert verdict_of_verify(data) == "", name
        await choose(name, data)
        await ada.press("Open a file")
    await choose("sound", SOUND["powershell"])
    await ada.press("Review")
    await ada.sees("wasted")
    await ada.press("Challenge a friend")
    await ada.sees("Your first attempt joins this ranking")
    assert await own_history(ada) == 0
