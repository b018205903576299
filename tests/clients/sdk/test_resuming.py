import asyncio
import shutil

import pytest

from clients.sdk import Refused, Unreachable
from clients.sdk.connection import LONGEST_WAIT, reconnect_delay
from engine.race import read_record
from tests.conformance import SEED, WIN
from tests.support.racing import board_after, play_line, start_race
from tests.support.redis_server import RedisServer
from tests.support.server import ServerProcess

TOO_FAST = {"type": "error", "id": 0, "code": "rate_limited", "retry_after": 1}
TOO_FAST |= {"key": "too_fast", "message": "slow down", "values": {}}


def test_every_address_is_tried_at_once_and_then_after_short_waits():
    delays = [reconnect_delay(failures, addresses=2) for failures in range(100)]
    assert delays[:2] == [0, 0] and not any(delays[1::2])
    assert all(0 < delay <= LONGEST_WAIT for delay in delays[2::2])
    assert len(set(delays[50::2])) > 20


async def test_moves_made_in_an_outage_arrive_after_it(proxy, connect):
    client = await connect(url=proxy.url)
    [seat] = await start_race(client)
    states = []
    client.on_change(lambda: states.append(client.state))
    proxy.refusing = True
    proxy.cut()
    await seat.until(lambda: not seat.live)
    for _ in range(40):
        seat.play("t1-c1")
        seat.undo()
    seat.play(WIN[0])
    proxy.refusing = False
    await seat.settled()
    assert states == ["reconnecting", "connected"]
    assert (seat.board, seat.refusal) == (board_after(1), None)
    await seat.until(lambda: seat.you.moves == 41)


async def test_requests_whose_replies_were_lost_count_once(proxy, connect):
    seat, rival = await start_race(await connect(url=proxy.url), await connect("Bo"))
    proxy.drop_replies()
    seat.play("s-w")
    seat.play("s-w")
    saying = asyncio.create_task(seat.say("once"))
    await rival.until(lambda: rival.chat)
    proxy.cut()
    await saying
    await seat.settled()
    assert "??" not in seat.board.pile("w") and seat.refusal is None
    stored = await rival.client.look(seat.code)
    assert [line.text for line in stored.chat] == ["once"]
    assert sorted(row.moves for row in stored.players) == [0, 2]


async def test_a_spectator_catches_up_with_what_it_missed(proxy, connect):
    [seat] = await start_race(await connect())
    spectator = await (await connect("Watcher", proxy.url)).watch(seat.code)
    proxy.refusing = True
    proxy.drop_replies()
    await play_line(seat, WIN)
    proxy.refusing = False
    proxy.cut()
    await spectator.until(lambda: spectator.phase == "finished")
    assert spectator.boards[seat.client.player].won


async def test_moves_that_wait_offline_past_the_finish_are_counted_as_lost(proxy, connect):
    host, seat = await start_race(await connect(), await connect(url=proxy.url))
    proxy.refusing = True
    proxy.cut()
    await seat.until(lambda: not seat.live)
    for move in WIN[:3]:
        seat.play(move)
    await host.end()
    proxy.refusing = False
    await seat.settled()
    assert (seat.lost, seat.refusal.code, seat.you.ended) == (3, "wrong_phase", "stopped")


async def test_a_silent_node_is_left_for_the_next(proxy, connect, node):
    [seat] = await start_race(await connect(url=[proxy.url, node.url]))
    proxy.go_silent()
    await play_line(seat, WIN[:10])
    assert seat.board == board_after(10)


async def test_a_request_gives_up_when_the_server_stays_away(proxy, connect):
    client = await connect(url=proxy.url, timeout=0.2)
    proxy.refusing = True
    proxy.cut()
    await client.until(lambda: client.state == "reconnecting")
    with pytest.raises(Unreachable, match=f"{proxy.url} is away"):
        await client.races()
    assert proxy.accepted < 10


async def test_a_replaced_seat_stays_away_until_it_is_taken_back(connect):
    first = await connect()
    [seat] = await start_race(first)
    other = await (await connect(token=first.token)).join(seat.code)
    await play_line(other, WIN[:5])
    await seat.until(lambda: seat.closed)
    with pytest.raises(Refused) as refused:
        seat.play("s-w")
    assert refused.value.code == "replaced"
    assert await first.join(seat.code) is seat
    assert seat.racing and seat.board == board_after(5)
    await other.until(lambda: other.closed)


async def test_a_burst_past_the_rate_limit_all_lands(tmp_path, connect):
    with ServerProcess("--data", tmp_path, "--rate-limit", 100) as server:
        client = await connect(url=server.url)
        [seat] = await start_race(client)
        for _ in range(150):
            seat.play("t1-c1")
            seat.undo()
        await seat.resign()
        [stored] = read_record(await client.record(seat.code)).seats.values()
    assert (stored.run.n, seat.refusal) == (300, None)


async def test_after_a_rate_limit_the_first_move_goes_again_alone(connect, monkeypatch):
    client = await connect()
    [seat] = await start_race(client)
    send, moves = client._connection.send, []

    def limited(request, on_reply):
        """Refuses the first four moves that are sent, and passes all else on to the server."""
        if request["type"] == "move":
            moves.append(request["n"])
            if len(moves) <= 4:
                return asyncio.get_running_loop().call_soon(on_reply, TOO_FAST)
        return send(request, on_reply)

    monkeypatch.setattr(client._connection, "send", limited)
    for move in WIN[:3]:
        seat.play(move)
    await seat.settled()
    assert (moves, seat.refusal) == ([1, 2, 3, 1, 1, 2, 3], None)


async def test_a_store_that_lost_its_tail_gives_its_own_board(tmp_path, connect):
    with RedisServer(tmp_path / "redis") as redis, ServerProcess("--redis", redis.url) as server:
        [seat] = await start_race(await connect(url=server.url))
        await play_line(seat, WIN[:10])
        shutil.copytree(redis.folder / "appendonlydir", tmp_path / "older")
        await play_line(seat, WIN[10:20])
        redis.kill()
        seat.play("s-w")
        await seat.until(lambda: not seat.live)
        shutil.copytree(tmp_path / "older", redis.folder / "appendonlydir", dirs_exist_ok=True)
        redis.start()
        await seat.until(lambda: seat.refusal and seat.live)
        assert (seat.board, seat.lost) == (board_after(10), 11)
        await play_line(seat, WIN[10:])
        await seat.until(lambda: seat.phase == "finished")
    assert (seat.seed, seat.you.moves) == (SEED, len(WIN))
