"""Many small races: Skippy Race on each store, against its release and other servers."""

import os
import tempfile
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import servers
from benchmarks.load import rivals
from benchmarks.load.player import Sample, measure, percentile
from benchmarks.load.racer import seated, spread_out
from benchmarks.suites.suite import Contenders, Effort, Suite, Target, delivered_in_time

ROOMS = 50
REDIS, SQLITE, CLUSTER = (f"Skippy Race, {each}" for each in ("Redis", "SQLite", "Redis Cluster"))
RELEASE = "Skippy Race release, Redis"
COLYSEUS, PATCHES = "Colyseus, a message a move", "Colyseus, state patches"
BOARDGAME, ECHO = "boardgame.io", "websockets echo"
DISK = "The disk alone, append and sync"

_STORES: dict[str, servers.StoreKind] = {REDIS: "redis", SQLITE: "sqlite", CLUSTER: "cluster"}
PEERS = {
    COLYSEUS: (rivals.ColyseusPlayer, "colyseus-server.mjs", "message"),
    PATCHES: (rivals.ColyseusPlayer, "colyseus-server.mjs", "patch"),
    BOARDGAME: (rivals.BoardgamePlayer, "bgio-server.mjs", ""),
}
# Races for each player to get through, so that nobody runs out of moves when playing flat out.
_RACES = 2
_WARM_UP_TURNS = 3
_FURTHEST_START = 170


async def _sync_a_file(seconds: float) -> Sample:
    """No durable answer can come sooner than this."""
    times, end = [], time.perf_counter() + seconds
    with tempfile.TemporaryFile(buffering=0) as file:
        while (began := time.perf_counter()) < end:
            file.write(bytes(100))
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - began)
    return {"p50": percentile(times, 50) * 1e3, "p99": percentile(times, 99) * 1e3}


async def _prepare(pace: float | None, effort: Effort, stack: AsyncExitStack) -> Contenders:
    rooms, seconds = effort.many(ROOMS), effort.seconds(2 if pace else 1.5)

    async def skippy(store: servers.StoreKind, source: Path = servers.ROOT) -> Sample:
        async with (
            servers.skippy(store, source=source) as server,
            seated(server.ports, rooms, races=1 if pace else _RACES) as racers,
        ):
            if pace:
                await spread_out(racers, _FURTHEST_START)
            return await measure(racers, server, seconds, pace)

    async def rival(kind: type[rivals.Rival], server: servers.Server, rate: float | None) -> Sample:
        async with rivals.joined(kind, server.ports[0], rooms) as players:
            return await measure(players, server, seconds, rate)

    contenders = {name: partial(skippy, store) for name, store in _STORES.items()}
    if effort.release:
        contenders[RELEASE] = partial(skippy, "redis", effort.release)
    if effort.includes(ECHO):
        echo = await stack.enter_async_context(servers.baseline("echo"))
        contenders[ECHO] = partial(rival, rivals.EchoPlayer, echo, pace)
    if pace:
        contenders[DISK] = partial(_sync_a_file, seconds / 2)
    for name, (kind, script, mode) in PEERS.items():
        if effort.peers and effort.includes(name):
            command = servers.listening("node", str(servers.PEERS / script), mode)
            server = await stack.enter_async_context(command)
            # Node compiles as it runs, so each peer is warmed up and then kept for all rounds.
            for _ in range(_WARM_UP_TURNS):
                await rival(kind, server, None)
            contenders[name] = partial(rival, kind, server, pace)
    return contenders


SATURATED = Suite(
    "50 rooms of 4, flat out",
    partial(_prepare, None),
    ("moves_a_cpu_second", "moves_a_second", "busy", "cpu_us", "redis_cpu_us", "p99"),
    (
        Target("all_cpu_us", REDIS, RELEASE, ("at most", 1)),
        Target("moves_a_cpu_second", REDIS, COLYSEUS, ("at least", 0.85)),
        Target("moves_a_cpu_second", REDIS, PATCHES, ("at least", 1)),
        Target("moves_a_cpu_second", REDIS, BOARDGAME, ("at least", 5)),
        Target("moves_a_cpu_second", REDIS, ECHO, ("at least", 0.8)),
        Target("moves_a_cpu_second", SQLITE, REDIS),
        Target("moves_a_cpu_second", CLUSTER, REDIS),
    ),
)

PACED = Suite(
    "50 rooms of 4, at 1,000 moves a second",
    partial(_prepare, 5),
    ("moves_a_second", "p50", "p99", "delivery_p99", "cpu_us", "redis_cpu_us"),
    (
        Target("all_cpu_us", REDIS, RELEASE, ("at most", 0.6)),
        Target("all_cpu_us", REDIS, COLYSEUS, ("at most", 1.2)),
        Target("p99", REDIS, BOARDGAME, ("at most", 1)),
        *delivered_in_time(*_STORES),
    ),
)
