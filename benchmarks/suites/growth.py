"""Ten times the rooms, the stored history and the length of a match."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks import servers
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import Racer, seated
from benchmarks.load.wire import for_each
from benchmarks.suites.suite import Contenders, Effort, Suite, Target

BASE = "50 rooms, 50 races stored"
ROOMS, HISTORY = "500 rooms, 50 races stored", "50 rooms, 500 races stored"
SHORT, LONG = "5 rooms, one game long", "5 rooms, ten games long"

_GAME = 200
_AT_A_TIME = 25


async def play_races(server: servers.Server, races: int) -> int:
    """Play races of four to their end, and give the number of moves made."""
    moves = 0
    for done in range(0, races, _AT_A_TIME):
        async with seated(server.ports, min(_AT_A_TIME, races - done)) as racers:
            moves += sum(len(racer.plan) for racer in racers)
            await for_each(racers, lambda racer: racer.rush(len(racer.plan)))
    unsettled = "skippy:index:{unsettled}"
    while await server.redis[0].client.zcard(unsettled):  # noqa: ASYNC110 - another process
        await asyncio.sleep(0.05)
    return moves


async def _history(races: int, stack: AsyncExitStack) -> Path:
    """A folder of Redis's with that many finished races."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    async with servers.redis(folder) as shard:
        async with servers.node("--redis", shard.url) as server:
            await play_races(server._replace(redis=[shard]), races)
        await servers.compact(shard)
    return folder


async def _rooms(effort: Effort, rooms: int, races: int, data: Path) -> Sample:
    async with (
        servers.skippy(data=data) as server,
        seated(server.ports, rooms, races=races) as racers,
    ):
        sample = await measure(racers, server, effort.seconds(1.5))
        async with servers.node("--redis", server.redis[0].url) as newcomer:
            return {**sample, "start_up": newcomer.start_up * 1e3}


async def _length(effort: Effort, games: int) -> Sample:
    """Time the winning line that ends a match, and then a node that has never seen the match."""
    padding = effort.many((games - 1) * _GAME // 2, least=0) * 2
    async with (
        servers.skippy() as server,
        seated(server.ports, effort.many(5), padding=padding) as racers,
    ):
        match = racers[0].plan[0][0]
        await for_each(racers, lambda racer: racer.rush(padding))
        sample = await measure(racers, server, effort.seconds(1.5))
        await for_each(racers, lambda racer: racer.rush(len(racer.plan)))
        async with servers.node("--redis", server.redis[0].url) as newcomer:
            times = await _read_back(newcomer.ports[0], match)
            return {**sample, **times, "start_up": newcomer.start_up * 1e3}


async def _read_back(port: int, match: str) -> Sample:
    reader = Racer()
    await reader.enter(port)
    began = perf_counter()
    await reader.ask("look", match=match)
    loaded = perf_counter()
    page = await reader.ask("record", match=match)
    while page["cursor"]:
        page = await reader.ask("record", match=match, cursor=page["cursor"])
    reader.close()
    return {"resume": (loaded - began) * 1e3, "replay": (perf_counter() - loaded) * 1e3}


async def _prepare(effort: Effort, stack: AsyncExitStack) -> Contenders:
    rooms = effort.many(50)
    little, much = await _history(rooms, stack), await _history(rooms * 10, stack)
    return {
        BASE: partial(_rooms, effort, rooms, 2, little),
        ROOMS: partial(_rooms, effort, rooms * 10, 1, little),
        HISTORY: partial(_rooms, effort, rooms, 2, much),
        SHORT: partial(_length, effort, 1),
        LONG: partial(_length, effort, 10),
    }


SUITE = Suite(
    "Ten times as much, flat out",
    _prepare,
    ("cpu_us", "redis_cpu_us", "start_up", "resume", "replay"),
    (
        Target("cpu_us", ROOMS, BASE, ("at most", 1.3)),
        Target("cpu_us", HISTORY, BASE, ("at most", 1.3)),
        Target("cpu_us", LONG, SHORT, ("at most", 1.3)),
        Target("start_up", ROOMS, BASE, ("at most", 1.3)),
        Target("start_up", HISTORY, BASE, ("at most", 1.3)),
        Target("start_up", LONG, SHORT, ("at most", 1.3)),
        Target("resume", LONG, SHORT, ("at most", 10)),
        Target("replay", LONG, SHORT, ("at most", 10)),
    ),
)
