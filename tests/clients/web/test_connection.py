"""A server that is newer than the page, or that will not let it in."""

import json
import re

import pytest
from playwright.async_api import expect

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_an_unknown_push_changes_nothing(visit, program):
    sockets = []

    def tap(socket):
        socket.connect_to_server()
        sockets.append(socket)

    sid = await program()
    code = await sid.create()
    host = await sid.join(code)
    ada = await visit("Ada", fresh=True)
    await ada.page.route_web_socket(re.compile("/ws$"), tap)
    await ada.go(f"m/{code}")
    await expect(ada.page.locator(".roster li")).to_have_count(2)
    # The page's own events have names that a later server might give to a push.
    for kind in ("fireworks", "offline", "constructor"):
        sockets[0].send(json.dumps({"type": kind, "match": code, "total": 9, "players": []}))
    await host.say("still here")
    await ada.sees("still here")
    await expect(ada.page.locator(".roster li")).to_have_count(2)
    await expect(ada.page.get_by_text("Reconnecting")).to_have_count(0)


async def test_a_refused_hello_shows_the_reason_and_can_be_put_right(visit, program):
    code = await (await program()).create()
    ada = await visit("A" * 41, fresh=True)
    await ada.page.evaluate("localStorage.setItem('skippy.token', JSON.stringify('t'.repeat(201)))")
    sockets = []
    ada.page.on("websocket", lambda socket: sockets.append(socket))
    await ada.page.clock.install()
    await ada.go(f"m/{code}")
    reason = ada.page.get_by_role("alert")
    await expect(reason).to_contain_text("token")
    await ada.page.clock.run_for(30_000)
    await ada.passes_axe()

    await ada.press("Start as a new player")
    await ada.press("Start over")
    await expect(reason).to_have_text("A name holds 40 characters at most.")
    await expect(ada.button("Start as a new player")).to_have_count(0)
    await ada.page.get_by_label("Connect as").fill("Ada")
    await ada.press("Connect")
    await expect(ada.page.locator(".roster bdi")).to_have_text(["Ada", "Sid"])
    await expect(reason).to_have_count(0)
    assert len(sockets) == 3, "it connects only when asked to"

    await ada.page.reload()
    await expect(ada.page.locator(".roster bdi")).to_have_text(["Ada", "Sid"])
