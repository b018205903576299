"""Results a second on one node: from ending 1,000 races of two at once until the ledger has all."""

import asyncio
from pathlib import Path
from time import perf_counter

from benchmarks import servers
from benchmarks.load.player import Sample
from benchmarks.load.racer import seated
from benchmarks.suites.suite import RELEASE, Effort, Row, against_the_release, at_least_times

_LEDGER = "skippy:log:{ledger}"
# Longer than the period of a node's background work, such as projecting the ledger.
_BACKGROUND_SECONDS = 1.1


async def _finish_background_work(server: servers.Server, effort: Effort) -> None:
    await asyncio.sleep(effort.seconds(_BACKGROUND_SECONDS))
    await server.finish_work()


async def _end_races(effort: Effort, source: Path) -> Sample:
    races = effort.many(1000)
    async with servers.skippy(source) as server, seated(server.port, races, size=2) as racers:
        await _finish_background_work(server, effort)
        wanted = await server.store.xlen(_LEDGER) + races
        began, node, redis = perf_counter(), server.cpu(), server.redis_cpu()
        await asyncio.gather(*(host.request("end", match=host.plan[0][0]) for host in racers[::2]))
        while await server.store.xlen(_LEDGER) < wanted:  # noqa: ASYNC110 - it is another process
            await asyncio.sleep(0.005)
        seconds = perf_counter() - began
        # The CPU also counts what follows the ledger: boards, ratings and the parties' points.
        await _finish_background_work(server, effort)
        return {
            "results_a_second": races / seconds,
            "node_us": (server.cpu() - node) / races * 1e6,
            "redis_us": (server.redis_cpu() - redis) / races * 1e6,
        }


SUITE = against_the_release(
    _end_races, [Row("Results a second", "results_a_second", RELEASE, at_least_times(3))], rounds=3
)
