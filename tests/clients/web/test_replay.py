"""A replay: a link to a moment, its review, and the way through a record file."""

import json

import pytest
from playwright.async_api import expect

from engine.game import deal
from tests.conformance import SEED, WIN
from tests.support.boards import careless_line
from tests.support.browser import DEAD_END
from tests.support.racing import board_after
from tests.support.screen_checks import PSEUDO, check_screen

pytestmark = pytest.mark.asyncio(loop_scope="session")

SAVED_GAMES = "Object.keys(localStorage).filter(key => key.startsWith('skippy.game.')).length"


async def test_a_replay_links_to_a_moment_and_goes_through_a_file(visit, program, tmp_path):
    sid = await program()
    # Moves 21 to 30 reached the server in one millisecond.
    steps = [[1000 * (21 if 20 < n <= 30 else n), move] for n, move in enumerate(WIN, 1)]
    code = await sid.keep(SEED, [{"name": "Sid", "steps": steps}])
    ada = await visit()
    await ada.go(f"m/{code}?t=20")
    await ada.shows(board_after(20), ".tile")
    await ada.press("Step forward")
    await ada.shows(board_after(21), ".tile")
    await ada.press("Link to now")
    await ada.page.goto(await ada.page.get_by_label("Link to this moment").input_value())
    await ada.shows(board_after(21), ".tile")

    async with ada.page.expect_download() as started:
        await ada.press("Download")
    record = await (await started.value).path()
    assert record.read_text() == await sid.record(code)

    await ada.go("replay")
    lines = record.read_text().splitlines()
    number = next(n for n, line in enumerate(lines) if '"moved"' in line)
    illegal = json.dumps(json.loads(lines[number]) | {"moves": ["t1-t3"]})
    (bad := tmp_path / "bad.jsonl").write_text("\n".join([*lines[:number], illegal]))
    await ada.page.locator("[type=file]").set_input_files(bad)
    await ada.sees(f"Line {number + 1}: this event can't happen")
    await ada.page.locator("[type=file]").set_input_files(record)
    await ada.page.get_by_label("Timeline").fill(str(1000 * (len(WIN) - 10)))
    await ada.page.get_by_label("Speed").select_option(label="32×")
    await ada.shows(board_after(len(WIN)), ".tile")
    await expect(ada.button("Play")).to_be_visible()

    await ada.page.get_by_label("Timeline").fill("40000")
    await ada.press("Play on from here")
    await ada.shows(board_after(40))
    await ada.page.go_back()
    await ada.shows(board_after(40), ".tile")
    assert await ada.page.evaluate(SAVED_GAMES) == 0
    await ada.press("Play on from here")
    await ada.dealt()
    await ada.shows(await ada.play(deal(SEED), board_after(40), WIN[40:42]))
    assert await ada.page.evaluate(SAVED_GAMES) == 1


async def test_a_replay_and_its_review_in_the_pseudo_language(visit, program):
    line = map(str, careless_line(deal(DEAD_END)))
    steps = [[1000 * n + 20_000 * (n > 3), move] for n, move in enumerate(line, 1)]
    runs = [{"name": "Sid", "steps": steps}, {"name": "Bea", "steps": steps[:12], "goal": 26}]
    code = await (await program()).keep(DEAD_END, runs)
    ada = await visit(language=PSEUDO)
    await ada.go(f"m/{code}?review")
    await ada.by_key("replay.showWin").first.click()
    await expect(ada.page.locator("dialog .hinted").first).to_be_visible()
    await check_screen(ada.page)
    await ada.go("replay")
    await expect(ada.page.locator(".drop")).to_be_visible()
    await check_screen(ada.page)
