"""A racer sees a split on passing a mark."""

import re

import pytest
from playwright.async_api import expect

from tests.conformance import SEED
from tests.support.story import LINE, moves_to

pytestmark = pytest.mark.asyncio(loop_scope="session")

_KEEP_SOCKET = """window.WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); window.socket = this; }
}"""
_PLAY = """([match, moves]) => moves.forEach((move, i) => socket.send(
    JSON.stringify({type: 'move', id: 1000 + i, match, n: i + 1, moves: [move]})))"""


async def test_a_split_shows_the_gap_to_the_leader(visit, program):
    ada, sid = await visit("Ada", fresh=True), await program()
    await ada.page.add_init_script(_KEEP_SOCKET)
    seat = await sid.join(await sid.create(seed=SEED, countdown=0, goal=52))
    await ada.go(f"m/{seat.code}")
    await seat.until(lambda: seat.total == 2)
    await seat.start()
    await seat.until(lambda: seat.racing)
    await ada.dealt()
    for move in LINE[: moves_to(26)]:
        seat.play(move)
        await seat.until(lambda: not seat.pending)
    # Through the page's own connection: clicking them all would take long.
    await ada.page.evaluate(_PLAY, [seat.code, [*map(str, LINE[: moves_to(26)])]])
    await ada.glimpses(re.compile(r"26 home in .*behind Sid"), within=".split")
    await seat.end()
    rows = ada.page.get_by_role("group", name="Split times").locator("tbody tr")
    await expect(rows).to_contain_text(["Sid", re.compile(r"Ada.*\+")])
