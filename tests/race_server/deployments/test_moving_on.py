"""Players leave a node that is frozen or has lost the store, and only for one that works."""

import asyncio

from clients.sdk import connection, watchdog
from tests.conformance import WIN
from tests.support.full_race import finish
from tests.support.proxy import Proxy
from tests.support.racing import start_race
from tests.support.stranding import balanced_pair, cut_off, frozen, websockets_on
from tests.support.wire import eventually


async def test_behind_one_address(connect, tmp_path, monkeypatch):
    # A client that looked for another node now would leave it unclear which one is its own.
    ping = connection.Connection._ping
    monkeypatch.setattr(connection.Connection, "_ping", lambda _: False)
    monkeypatch.setattr(watchdog, "_QUIET", 1.0)
    async with balanced_pair(tmp_path) as site, Proxy(site.port) as link:
        (seat,) = seats = await start_race(await connect("Ada", link))
        here, there = sorted(site.nodes, key=websockets_on, reverse=True)
        monkeypatch.setattr(connection.Connection, "_ping", ping)
        for fault in (frozen, cut_off):
            with fault(here):
                await seat.until(lambda: not seat.live)
                await seat.until(lambda: seat.live)
            await eventually(lambda here=here: websockets_on(here) == 0)
            here, there = there, here

        moves = []
        monkeypatch.setattr(connection.Connection, "_enter", lambda _, state: moves.append(state))
        monkeypatch.setattr(watchdog, "_QUIET", 0.1)
        site.redis.kill()
        tries = link.accepted
        await eventually(lambda: link.accepted >= tries + 3)
        # The other node may be the first to have its store back, and it would be right to move.
        monkeypatch.setattr(watchdog, "_GRACE", 60)
        await asyncio.to_thread(site.redis.start)
        seat.play(WIN[0])
        await seat.settled()
        assert moves == []
        monkeypatch.undo()
        await finish(seats)


async def test_a_slow_link_is_kept(node, connect, monkeypatch):
    monkeypatch.setattr(watchdog, "_QUIET", 0.1)
    monkeypatch.setattr(watchdog, "_PATIENCE", 0.02)
    async with Proxy(node.port) as link:
        await start_race(await connect("Ada", link))
        (socket,) = node.gateway.dispatchers
        link.delay = 0.05
        await eventually(lambda: link.accepted >= 4)
        assert socket in node.gateway.dispatchers
