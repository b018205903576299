"""What grows as nodes are added: others' traffic, idle races, and results that come at once."""

import asyncio
import os
from contextlib import AsyncExitStack
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from benchmarks import servers
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import seated
from benchmarks.suites.suite import Contenders, Effort, Suite, Target

ALONE, BESIDE = "A node beside idle ones", "A node beside ten times its traffic"
FEW, MANY = "200 idle races", "2,000 idle races"
ONE, EIGHT = "Results on 1 node", "Results on 8 nodes"
RELEASE = "{}, release"

_PACE = 3
_LEDGER = "skippy:log:{ledger}"


async def _bystander(effort: Effort, times: int, source: Path) -> Sample:
    """One node's CPU for its own 5 rooms, while two others have `times` as many."""
    rooms, seconds = effort.many(5), effort.seconds(6)
    async with servers.skippy(nodes=1 + effort.many(2), source=source) as server:
        for pid in server.pids[1:]:
            os.sched_setaffinity(pid, servers.DRIVER_CORES)
        async with (
            seated(server.ports[1:], rooms * times) as others,
            seated(server.ports[:1], rooms) as racers,
        ):
            for number, racer in enumerate(others):
                racer.play(1 / _PACE, Random(number))
            sample = await measure(racers, server._replace(pids=server.pids[:1]), seconds, _PACE)
            if failure := next((racer.failure for racer in others if racer.failure), None):
                raise RuntimeError(f"a player failed: {failure}")
    return {"cpu_us": sample["cpu_us"]}


async def _idle(effort: Effort, races: int, source: Path) -> Sample:
    """The median second's commands, with those inside scripts, for races of one."""
    async with (
        servers.skippy(source=source) as server,
        seated(server.ports, effort.many(races), size=1),
    ):
        await asyncio.sleep(effort.seconds(2))
        step, totals = min(1, effort.seconds(1)), []
        for _ in range(1 + effort.many(5)):
            stats = await server.redis[0].client.info("commandstats")
            totals.append(sum(each["calls"] for each in stats.values()))
            await asyncio.sleep(step)
    return {"commands_a_second": median(b - a for a, b in pairwise(totals)) / step}


async def _results(effort: Effort, nodes: int, source: Path) -> Sample:
    """From ending 1,000 races of two at once until the ledger has all: the median of three."""
    races, rates = effort.many(1000), []
    async with servers.skippy(nodes=effort.many(nodes, min(nodes, 2)), source=source) as server:
        # One node can use only one core, and using more is what further nodes are for.
        for pid in server.pids:
            os.sched_setaffinity(pid, {*servers.SERVER_CORES, *servers.DRIVER_CORES})
        client, ports = server.redis[0].client, [port for port in server.ports for _ in range(2)]
        for _ in range(effort.many(3)):
            async with seated(ports, races, size=2) as racers:
                await asyncio.sleep(effort.seconds(1.5))
                wanted, began = await client.xlen(_LEDGER) + races, perf_counter()
                await asyncio.gather(*(x.request("end", match=x.plan[0][0]) for x in racers[::2]))
                while await client.xlen(_LEDGER) < wanted:  # noqa: ASYNC110 - another process
                    await asyncio.sleep(0.005)
                rates.append(races / (perf_counter() - began))
    return {"results_a_second": median(rates)}


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    cases = {
        ALONE: partial(_bystander, effort, 0),
        BESIDE: partial(_bystander, effort, 10),
        FEW: partial(_idle, effort, 200),
        MANY: partial(_idle, effort, 2000),
        ONE: partial(_results, effort, 1),
        EIGHT: partial(_results, effort, 8),
    }
    sources = {"{}": servers.ROOT} | ({RELEASE: effort.release} if effort.release else {})
    return {
        title.format(name): partial(case, source)
        for title, source in sources.items()
        for name, case in cases.items()
    }


SUITE = Suite(
    "More nodes",
    _prepare,
    ("cpu_us", "commands_a_second", "results_a_second"),
    (
        Target("cpu_us", BESIDE, ALONE, ("at most", 1.2)),
        Target("commands_a_second", MANY, FEW, ("at most", 1.05)),
        Target("results_a_second", EIGHT, ONE, ("at least", 1)),
    ),
)
