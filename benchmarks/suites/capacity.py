"""How many players one core serves in time, in races of four at a move a second each."""

from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import servers
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import Racer, seated, spread_out
from benchmarks.suites.suite import DELIVERY_MS, Contenders, Effort, Suite, Target

OURS, RELEASE = "Skippy Race", "Skippy Race release"

_ANSWER_MS = 50
_FIRST_ROOMS, _MORE_ROOMS, _MOST_ROOMS = 150, 50, 1200
_GROWTH = 0.1
# One slow step may be the machine's doing.
_FAILURES = 2
# Leaves the first players enough moves for every step.
_FURTHEST_START = 100


async def _most_players(effort: Effort, source: Path) -> Sample:
    """Adds players to one server until two steps running are too slow, and gives the last good."""
    racers: list[Racer] = []
    best: Sample = {"players": 0}
    rooms, failures = effort.many(_FIRST_ROOMS), 0
    async with servers.skippy(source=source) as server, AsyncExitStack() as stack:
        while failures < _FAILURES and len(racers) < 4 * effort.many(_MOST_ROOMS):
            more = await stack.enter_async_context(seated(server.ports, rooms))
            await spread_out(more, _FURTHEST_START)
            racers += more
            sample = await measure(racers, server, effort.seconds(3), 1 / effort.seconds(1))
            if sample["p99"] < _ANSWER_MS and sample.get("delivery_p99", 0) < DELIVERY_MS:
                best, failures = {**sample, "players": len(racers)}, 0
            else:
                failures += 1
            rooms = max(effort.many(_MORE_ROOMS), round(len(racers) / 4 * _GROWTH))
    return best


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    contenders = {OURS: partial(_most_players, effort, servers.ROOT)}
    if effort.release:
        contenders[RELEASE] = partial(_most_players, effort, effort.release)
    return contenders


SUITE = Suite(
    "Players on one core",
    _prepare,
    ("players", "p99", "delivery_p99", "busy", "redis_cpu_us", "bytes_a_second"),
    (Target("players", OURS, RELEASE, ("at least", 1.75)),),
)
