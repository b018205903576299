"""One race of four before a crowd, against no crowd and against a `broadcast()` for each move."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from functools import partial

from benchmarks import servers
from benchmarks.load.crowd import watching
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import seated
from benchmarks.suites.suite import Contenders, Effort, Suite, Target, delivered_in_time

ALONE, WATCHED = "No spectators, 40 moves a second", "5,000 spectators, 40 moves a second"
HUMAN = "5,000 spectators, 4 moves a second"
BROADCAST = "broadcast() to 5,000, up to 40 moves a second"
RELEASE_WATCHED, RELEASE_HUMAN = f"{WATCHED}, release", f"{HUMAN}, release"

Start = Callable[[], AbstractAsyncContextManager[servers.Server]]


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    size, seconds = effort.many(5000, least=2), effort.seconds(3)

    async def alone() -> Sample:
        async with servers.skippy() as server, seated(server.ports, 1) as racers:
            return await measure(racers, server, seconds, 10)

    async def watched(start: Start, pace: float) -> Sample:
        async with (
            start() as server,
            seated(server.ports, 1) as racers,
            watching(server.ports[0], racers, size) as all_have_seen,
        ):
            before = server.cpu()
            sample = await measure(racers, server, seconds, pace)
            moves = sum(racer.answered for racer in racers)
            await all_have_seen(moves)
            return {**sample, "delivered_a_cpu_second": moves * size / (server.cpu() - before)}

    contenders: dict[str, Callable[[], Awaitable[Sample]]] = {
        ALONE: alone,
        WATCHED: partial(watched, servers.skippy, 10),
        HUMAN: partial(watched, servers.skippy, 1 / effort.seconds(1)),
        BROADCAST: partial(watched, partial(servers.baseline, "broadcast"), 10),
    }
    if effort.release:
        released = partial(servers.skippy, source=effort.release)
        contenders[RELEASE_WATCHED] = partial(watched, released, 10)
        contenders[RELEASE_HUMAN] = partial(watched, released, 1 / effort.seconds(1))
    return contenders


SUITE = Suite(
    "Spectators of one race of 4",
    _prepare,
    ("moves_a_second", "p50", "p99", "delivery_p99", "delivered_a_cpu_second", "busy"),
    (
        Target("delivery_p99", WATCHED, RELEASE_WATCHED),
        Target("delivery_p99", HUMAN, RELEASE_HUMAN),
        Target("p99", WATCHED, ALONE, ("at most", 3)),
        Target("delivered_a_cpu_second", WATCHED, BROADCAST, ("at least", 5)),
        Target("delivered_a_cpu_second", HUMAN, BROADCAST),
        *delivered_in_time(WATCHED, HUMAN),
    ),
)
