"""A racer sees a split on passing a mark."""

import json
import re

import pytest
from playwright.async_api import expect

from tests.conformance import SEED
from tests.support.story import LINE, moves_to

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_split_shows_the_gap_to_the_leader(visit, program):
    ada, sid = await visit("Ada", fresh=True), await program()
    sockets = []
    await ada.page.route_web_socket(
        re.compile("/ws$"), lambda socket: sockets.append(socket.connect_to_server())
    )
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
    for n, move in enumerate(LINE[: moves_to(26)], 1):
        request = {"type": "move", "id": 1000 + n, "match": seat.code, "n": n, "moves": [str(move)]}
        sockets[-1].send(json.dumps(request))
    await expect(ada.page.locator(".split")).to_contain_text(re.compile(r"26 home in .*behind Sid"))
    await seat.end()
    rows = ada.page.get_by_role("group", name="Split times").locator("tbody tr")
    await expect(rows).to_contain_text(["Sid", re.compile(r"Ada.*\+")])
