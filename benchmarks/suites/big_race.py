"""A thousand players in one race, against the same thousand in small ones."""

import asyncio
import re
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import servers
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import seated
from benchmarks.load.wire import HOST
from benchmarks.suites.suite import Contenders, Effort, Suite, Target, delivered_in_time

SMALL, BIG, SPLIT = "250 races of 4", "1 race of 1,000", "1 race of 1,000 on two nodes"
TENTH, RELEASE = "1 race of 100", "1 race of 1,000, release"


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    async def race(rooms: int, size: int, nodes: int = 1, source: Path = servers.ROOT) -> Sample:
        async with (
            servers.skippy(nodes=nodes, source=source) as server,
            seated(server.ports, rooms, size) as racers,
        ):
            before = await _conflicts(server)
            sample = await measure(racers, server, effort.seconds(3), 1 / effort.seconds(1))
            conflicts = await _conflicts(server) - before
        moves = sum(racer.answered for racer in racers)
        return {**sample, "conflicts": conflicts / moves * 100}

    rooms = effort.many(250, least=5)
    contenders = {
        SMALL: partial(race, rooms, 4),
        BIG: partial(race, 1, rooms * 4),
        SPLIT: partial(race, 1, rooms * 4, nodes=2),
        TENTH: partial(race, 1, rooms * 4 // 10),
    }
    if effort.release:
        contenders[RELEASE] = partial(race, 1, rooms * 4, source=effort.release)
    return contenders


async def _conflicts(server: servers.Server) -> float:
    total = 0.0
    for port in server.ports:
        reader, writer = await asyncio.open_connection(HOST, port)
        writer.write(b"GET /metrics HTTP/1.0\r\n\r\n")
        (count,) = re.findall(rb"\nskippy_conflicts_total (\S+)", await reader.read())
        writer.close()
        total += float(count)
    return total


SUITE = Suite(
    "A move a second from each player",
    _prepare,
    (
        "p50",
        "p99",
        "slowest",
        "delivery_p99",
        "bytes_a_second",
        "conflicts",
        "busy",
        "redis_cpu_us",
    ),
    (
        Target("delivery_p99", BIG, RELEASE),
        Target("p99", BIG, SMALL, ("at most", 3)),
        Target("bytes_a_second", BIG, TENTH, ("at most", 1.1)),
        # Nobody starves: even the slowest answer comes before the player's next move is due.
        Target("slowest", SPLIT, bound=("at most", 500)),
        Target("p99", SPLIT, BIG),
        *delivered_in_time(SMALL, BIG, SPLIT),
    ),
)
