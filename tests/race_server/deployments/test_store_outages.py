"""While the store takes no writes, players are told so and lose nothing."""

import asyncio
import contextlib
import sqlite3
from urllib.error import HTTPError

import pytest

from race_server.matches.match_log import MATCH_LOG
from tests.conformance import WIN
from tests.support import redis_faults
from tests.support.full_race import finish, play_to
from tests.support.proxy import Proxy
from tests.support.racing import board_after, start_race
from tests.support.redis_server import HOST, RedisServer
from tests.support.redis_setups import PASSWORD
from tests.support.server import fetch
from tests.support.wire import eventually, race


@contextlib.contextmanager
def down(redis):
    redis.kill()
    yield "is unreachable"
    redis.start()


@contextlib.contextmanager
def full(redis):
    with redis_faults.full(redis):
        yield "is out of memory"


@contextlib.contextmanager
def read_only(redis):
    # A replica of itself never syncs, and so keeps its data.
    redis.client.replicaof(HOST, redis.port)
    yield "is a read-only replica"
    redis.client.replicaof("NO", "ONE")


@contextlib.contextmanager
def locked(folder):
    with contextlib.closing(sqlite3.connect(folder / "skippy.db", timeout=30)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield "locked"


def is_unhealthy(server):
    try:
        return not fetch(f"{server.url}healthz")
    except HTTPError as error:
        return error.code == 503


async def sit_out(outage, server, client, wire):
    seats = (seat,) = await start_race(client)
    code = await race(wire)
    await play_to(seats, 10)
    with outage as cause:
        seat.play(WIN[10])
        await wire.refused("unavailable", "move", match=code, n=1, moves=WIN[:1])
        await seat.until(lambda: not seat.live)
        assert (seat.pending, seat.board.home) == (1, board_after(11).home)
        await eventually(lambda: asyncio.to_thread(is_unhealthy, server))
    await seat.settled()
    await finish(seats)
    await wire.play(code, WIN[:2])
    await asyncio.to_thread(server.wait_until_healthy)
    await server.says(cause)
    assert b"\nskippy_store_errors_total 0.0\n" not in fetch(f"{server.url}metrics")


@pytest.mark.parametrize("outage", [down, full, read_only])
async def test_redis(outage, spawn, connect, wires, tmp_path):
    with RedisServer(tmp_path, password=PASSWORD) as redis:
        (server,) = await spawn("--redis", redis.url)
        await sit_out(outage(redis), server, await connect("Ada", server), await wires(server))


async def test_a_sqlite_file_that_another_program_has_locked(spawn, connect, wires, tmp_path):
    (server,) = await spawn("--data", tmp_path, patient=False)
    await sit_out(locked(tmp_path), server, await connect("Ada", server), await wires(server))


async def test_resuming_on_a_log_that_is_gone_has_no_moves_or_is_whole(launch, connect, redis_url):
    server = await launch({"redis": redis_url, "prefix": "resumed"})
    async with Proxy(server.port) as proxy:
        ada = await connect("Ada", proxy)
        gone, unplayed, whole = [(await start_race(ada))[0] for _ in range(3)]
        await play_to([gone, whole], 10)
        await server.node.store.delete_log(MATCH_LOG.name(gone.code))
        proxy.cut()
        await gone.until(lambda: gone.closed)
        assert gone.closed.code == "not_found"
        for seat, moves in ((unplayed, 0), (whole, 10)):
            await seat.until(lambda seat=seat: proxy.accepted >= 2 and seat.live)
            assert seat.board == board_after(moves) and not seat.refusal
            await finish([seat])
