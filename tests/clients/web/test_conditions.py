"""Bad networks, wrong clocks, plain HTTP, proxies and hostile text."""

import asyncio
import re
from datetime import timedelta

import pytest
from playwright.async_api import expect

from engine.game import DRAW, Move, deal
from tests.conformance import SEED, WIN
from tests.support.browser import LAN_HOST, PHONE, places
from tests.support.nginx import nginx
from tests.support.proxy import Proxy
from tests.support.redis_server import HOST, free_port
from tests.support.redis_setups import self_signed
from tests.support.server import FIXED_NOON, ServerProcess

pytestmark = pytest.mark.asyncio(loop_scope="session")

DEALT = deal(SEED)
HOSTILE = ["<b>x</b>", "<img src=x onerror=a()>", "[/ =1+1 🙂", "مرحبا بالعالم", "W" * 24]


async def race_alone(host, racer, **settings):
    """Start a race that the host only watches."""
    code = await host.create(**{"seed": SEED, "countdown": 0, **settings})
    spectator = await host.watch(code)
    await racer.go(f"m/{code}")
    await spectator.until(lambda: spectator.total == 1)
    await spectator.start()
    return spectator


async def server_has(spectator, board):
    await spectator.until(lambda: list(spectator.boards.values()) == [board])


async def test_moves_show_before_any_reply_and_outlast_a_lost_connection(visit, program, site):
    async with Proxy(site.port) as proxy:
        ada = await visit("Ada", proxy.url, reduced_motion="no-preference")
        # In time, the page would give up a silent socket.
        await ada.stop_clock()
        spectator = await race_alone(await program(), ada)
        await ada.shows(DEALT.board)
        proxy.drop_replies()
        for place in ("t11", "s", "s", "s"):
            await ada.click(place)
        assert (await ada.board())["w"] == list(DEALT.stock[:3])
        await ada.click("s")
        assert (await ada.board())["w"][-1] == "??"
        assert (await ada.board())["f5"] == ["AH"]
        await ada.page.clock.run_for(1250)
        await ada.sees("Slow connection")

        await proxy.dropped.wait()
        proxy.cut()
        await ada.sees("Reconnecting")
        await ada.drag("t13", "c1")
        await ada.page.clock.resume()
        board = DEALT.play_all(DEALT.board, [Move("t11", "f5"), *[DRAW] * 4, Move("t13", "c1")])
        await ada.shows(board)
        await expect(ada.page.get_by_text("Slow connection")).to_have_count(0)
        await server_has(spectator, board)


async def test_a_phone_that_wakes_to_a_dead_socket_resumes_its_seat(visit, program, site):
    async with Proxy(site.port) as proxy:
        ada = await visit("Ada", proxy.url, device=PHONE, fresh=True)
        await ada.page.clock.install()
        await ada.page.add_init_script(
            """locks = 0;
            navigator.wakeLock.request = async () =>
                (locks++, lock = {released: false, release: () => locks--})"""
        )
        spectator = await race_alone(await program(), ada)
        await ada.dealt()
        assert await ada.page.evaluate("locks") == 1
        proxy.go_silent()
        board = await ada.play(DEALT, DEALT.board, ["t11-f5"])
        await ada.page.evaluate("lock.release(), lock.released = true")
        await ada.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        await ada.page.clock.fast_forward(5000)
        await server_has(spectator, board)
        assert await ada.page.evaluate("locks") == 1, "waking asks to keep the screen on again"
        proxy.refusing = True
        proxy.cut()
        await ada.sees("Reconnecting")
        await ada.page.clock.fast_forward(30_000)
        await ada.sees("Ask the host if the link has changed.")
        proxy.refusing = False
        await spectator.end()
        await ada.sees("Replay")
        assert await ada.page.evaluate("locks") == 0


async def test_with_200_ms_of_delay_play_runs_ahead_and_the_boards_agree(visit, program):
    def delay_replies(socket):
        later = asyncio.get_running_loop().call_later
        socket.connect_to_server().on_message(lambda text: later(0.2, socket.send, text))

    ada = await visit("Ada", reduced_motion="no-preference")
    await ada.page.route_web_socket(re.compile("/ws$"), delay_replies)
    spectator = await race_alone(await program(), ada)
    await ada.dealt()
    board = DEALT.board
    for move in WIN[:20]:
        board = await ada.play(DEALT, board, [move])
        assert await ada.board() == places(board)
    await server_has(spectator, board)


async def test_a_move_that_the_server_refuses_is_taken_back(visit, program):
    def garble_first_cell_move(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda text: server.send(text.replace("t1-c1", "t1-t3")))

    ada = await visit("Ada", fresh=True)
    await ada.page.route_web_socket(re.compile("/ws$"), garble_first_cell_move)
    spectator = await race_alone(await program(), ada)
    await ada.dealt()
    await ada.drag("t1", "c1")
    await ada.glimpses("Only a 4 can go on a 5")
    await ada.shows(DEALT.board)
    await server_has(spectator, await ada.play(DEALT, DEALT.board, WIN[:3]))


async def test_a_burst_of_input_outlasts_the_rate_limit_and_a_restart(visit, program, tmp_path):
    with ServerProcess("--data", tmp_path, "--rate-limit", "10") as server:
        ada = await visit("Ada", server.url, reduced_motion="no-preference")
        spectator = await race_alone(await program(url=server.url), ada)
        await ada.dealt()
        await ada.page.keyboard.type(" " * 30)
        server.kill()
        await ada.page.keyboard.type("zzz ")
        server.start()
        board = DEALT.play_all(DEALT.board, [DRAW] * 28)
        await ada.shows(board)
        await server_has(spectator, board)


async def test_a_clock_that_is_ahead_changes_no_timer(visit, program):
    ada = await visit("Ada", fresh=True)
    await ada.page.clock.set_system_time(FIXED_NOON + timedelta(days=1))
    await race_alone(await program(), ada, countdown=60)
    await expect(ada.page.locator(".countdown")).to_have_text(re.compile(r"^[2-6]\d$"))
    await race_alone(await program(), ada)
    await ada.dealt()
    await expect(ada.page.locator(".figure").first).to_have_text(re.compile(r"^0:\d\dtime$"))


async def test_plain_http_on_a_lan_deals_and_copies_the_link(visit, site):
    ada = await visit("Ada", f"http://{LAN_HOST}:{site.port}")
    await ada.go(f"play?seed={SEED}")
    assert await ada.page.evaluate("[navigator.clipboard, crypto.subtle]") == [None, None]
    await ada.shows(DEALT.board)
    await ada.press("Skippy Race home")
    await ada.press("Race friends")
    await ada.press("Copy link")
    await ada.page.get_by_label("Message").press("ControlOrMeta+v")
    link = await ada.page.get_by_label("Invite link").input_value()
    assert link.startswith(f"{ada.url}party/")
    await expect(ada.page.get_by_label("Message")).to_have_value(link)


async def test_behind_tls_on_another_port_and_under_a_sub_path(visit, site, tmp_path):
    port, (certificate, key) = free_port(), self_signed(tmp_path)
    replacements = {
        "listen 443": f"listen {HOST}:{port}",
        f"{HOST}:8420": f"{HOST}:{site.port}",
        "/etc/letsencrypt/live/games.example/fullchain.pem": certificate,
        "/etc/letsencrypt/live/games.example/privkey.pem": key,
    }
    with nginx(tmp_path, "nginx-tls.conf", port, replacements):
        ada = await visit("Ada", f"https://{HOST}:{port}/skippy/", ignore_https_errors=True)
        await ada.go()
        await ada.press("Race friends")
        link = await ada.page.get_by_label("Invite link").input_value()
        assert re.fullmatch(re.escape(ada.url) + r"party/\w{6}", link)
        await ada.page.goto(link)
        await expect(ada.page.locator(".qr")).not_to_have_js_property("naturalWidth", 0)
        await ada.press("Start now")
        await ada.glimpses(within=".countdown")


async def test_hostile_names_and_chat_stay_text_and_the_layout_holds(visit, program):
    clients = [await program(name) for name in HOSTILE]
    code = await clients[0].create(countdown=0)
    seats = [await client.join(code) for client in clients]
    ada = await visit("Ada", device=PHONE)
    await ada.go(f"m/{code}")

    async def holds(names):
        await expect(ada.page.locator(names)).to_contain_text(HOSTILE)
        assert await ada.page.locator("bdi *").count() == 0
        assert await ada.page.evaluate("document.documentElement.scrollWidth") == 390

    await holds(".roster bdi")
    for seat, text in zip(seats, HOSTILE, strict=True):
        await seat.say(f"\x1b{text * 5}")
    await holds(".chat p > bdi")
    await seats[0].start()
    await holds(".rival bdi")
    await seats[0].end()
    await holds(".standings bdi")
    await ada.press("Replay")
    await holds(".ranking bdi")
