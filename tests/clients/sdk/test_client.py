import asyncio
import contextlib
import sys
import time

import pytest

from clients.sdk import Client, Refused, Unreachable
from engine.race import read_record
from tests.conformance import SEED, WIN
from tests.support.docs import examples_with
from tests.support.racing import board_after, play_line, start_race
from tests.support.redis_server import free_port


async def test_no_server_is_reported_at_once():
    with pytest.raises(Unreachable, match="nothing is listening"):
        await Client(f"127.0.0.1:{free_port()}").__aenter__()


async def test_a_wrong_path_is_reported_with_its_status(connect, node):
    with pytest.raises(Unreachable, match="HTTP 404"):
        await connect(url=f"{node.url.rstrip('/')}/elsewhere")


async def test_the_next_address_is_tried(connect, node):
    client = await connect(url=[f"127.0.0.1:{free_port()}", node.url])
    assert str(client.link("k7qm3x")) == f"http://127.0.0.1:{node.port}/m/K7QM3X"


async def test_loopback_takes_no_proxy(connect, proxy, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ws_proxy", proxy.url)
    assert (await connect()).state == "connected"
    assert proxy.accepted == 0


async def test_a_refusal_has_its_code(connect):
    client = await connect()
    for ask in (client.join, client.watch, client.look, client.record):
        with pytest.raises(Refused) as refused:
            await ask("K7QM3X")
        assert refused.value.code == "not_found"


async def test_a_value_that_no_frame_can_hold_is_refused(connect):
    client = await connect()
    with pytest.raises(Refused, match="too large"):
        await client.create(goal=2**64)
    with pytest.raises(Refused, match="not valid Unicode"):
        await client.club.rename("caf\udce9")
    with pytest.raises(Refused, match="not valid Unicode"):
        await connect("caf\udce9")
    assert await client.club.rename("café") == "café"


@pytest.mark.parametrize("off", [-300, 300])
async def test_a_clock_five_minutes_off_gives_the_right_countdown(connect, off):
    client = await connect(clock=lambda: time.time() + off)
    seat = await client.join(await client.create(seed=SEED, countdown=60))
    await seat.start()
    await seat.until(lambda: seat.phase == "countdown")
    assert (seat.starts_at - client.now()) / 1000 == pytest.approx(60, abs=20)


async def test_a_seat_in_a_heat_blames_no_host_for_its_players_withdrawal(connect):
    ada, bo = await connect(), await connect("Bo")
    cup = await ada.tournaments.create("Cup", heat_size=2, pause=3600)
    entered = [await client.tournaments.enter(cup.code) for client in (ada, bo)]
    await cup.start()
    async with contextlib.aclosing(entered[1].heats()) as heats:
        seat = await bo.join(await anext(heats))
    await entered[1].withdraw()
    with pytest.raises(Refused, match="no longer in this tournament"):
        await seat.until(lambda: seat.dealt)


async def test_the_lobby_and_the_hosts_controls(connect):
    ada, bo, cy = await connect(), await connect("Bo"), await connect("Cy")
    code = await ada.create(seed=SEED, public=True)
    host, guest, unwanted = [await client.join(str(ada.link(code))) for client in (ada, bo, cy)]
    await host.configure(goal=26, countdown=0)
    await host.kick(cy.player)
    await host.lock()
    await host.say("hello")
    await host.hand_over(bo.player)
    await guest.until(lambda: guest.is_host and guest.chat and guest.locked and guest.total == 2)
    assert (guest.settings.goal, guest.chat[0].text) == (26, "hello")
    assert [row.name for row in guest.players] == ["Ada", "Bo"]
    with pytest.raises(Refused, match="removed"):
        await unwanted.until(lambda: unwanted.dealt)
    with pytest.raises(Refused, match="only the host"):
        await host.start()
    assert (await bo.look(code)).seated and not (await (await connect()).look(code)).seated

    await asyncio.gather(host.ready(), guest.ready())
    await guest.until(lambda: guest.racing)
    await guest.end()
    following = await host.rematch()
    await guest.until(lambda: guest.next_match == following)
    assert guest.reason == "host"


async def test_a_spectator_keeps_every_board_exact(connect):
    ada, watcher = await connect(), await connect("Watcher")
    code = await ada.create(seed=SEED, countdown=0)
    spectator = await watcher.watch(code)
    first = await ada.join(code)
    await first.start()
    late = await (await connect("Bo")).join(code)
    await first.until(lambda: first.racing)
    await play_line(first, WIN[:60])
    await play_line(late, WIN[:20])
    late.undo()
    expected = {ada.player: board_after(60), late.client.player: board_after(19)}
    await spectator.until(lambda: spectator.boards == expected and spectator.live)
    assert [row.name for row in spectator.followed] == ["Ada", "Bo"]

    fresh = await (await connect("Other")).watch(code, follow=[ada.player])
    assert fresh.boards == {ada.player: board_after(60)}
    assert fresh.history[ada.player] == spectator.history[ada.player]


async def test_a_kept_game_has_a_record_and_a_review(connect):
    client = await connect()
    shuffling = ["t1-c1", "undo"] * 600
    steps = [[at, text] for at, text in enumerate([*shuffling, *WIN])]
    code = await client.keep(SEED, [{"name": "Ada", "steps": steps}])
    [seat] = read_record(await client.record(code)).seats.values()
    assert seat.run.board.won and seat.run.n == len(steps)
    assert (await client.review(code))["players"][0]["undos"] == 600


async def test_a_failing_callback_is_reported_and_harms_nothing(connect):
    [seat] = await start_race(await connect())
    reported = []
    asyncio.get_running_loop().set_exception_handler(lambda _, told: reported.append(told))
    stop = seat.on_change(lambda: 1 / 0)
    await play_line(seat, WIN[:3])
    stop()
    count = len(reported)
    await play_line(seat, WIN[3:6])
    assert len(reported) == count > 0
    assert seat.board == board_after(6)


async def test_the_player_in_the_docs_wins_a_race(connect, tmp_path):
    (tmp_path / "player.py").write_text(examples_with("async def race(", "python")[0])
    client = await connect()
    seat = await client.join(await client.create(seed=SEED, countdown=0, goal=26))
    await seat.ready()
    player = await asyncio.create_subprocess_exec(
        sys.executable, tmp_path / "player.py", str(seat.invite), stdout=asyncio.subprocess.PIPE
    )
    await seat.until(lambda: seat.racing)
    await seat.resign()
    printed, _ = await player.communicate()
    assert printed.decode().strip() == "Place 1 of 2, with 26 cards home"
