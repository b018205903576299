"""A quiet node, with up to 50 players: nothing should wait for a tick."""

from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import servers
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import seated, spread_out
from benchmarks.suites.suite import Contenders, Effort, Suite, Target

FRIENDS, ROOMS, FIELD = "1 race of 4", "12 races of 4", "1 race of 50"
RELEASE = f"{ROOMS}, release"

_FURTHEST_START = 150


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    async def play(rooms: int, size: int, source: Path = servers.ROOT) -> Sample:
        async with (
            servers.skippy(source=source) as server,
            seated(server.ports, effort.many(rooms), size) as racers,
        ):
            await spread_out(racers, _FURTHEST_START)
            return await measure(racers, server, effort.seconds(3), 2 / effort.seconds(1))

    contenders = {
        FRIENDS: partial(play, 1, 4),
        ROOMS: partial(play, 12, 4),
        FIELD: partial(play, 1, effort.many(50, least=2)),
    }
    if effort.release:
        contenders[RELEASE] = partial(play, 12, 4, effort.release)
    return contenders


SUITE = Suite(
    "A quiet node, at two moves a second from each player",
    _prepare,
    ("p50", "p99", "delivery_p50", "delivery_p99", "cpu_us"),
    [
        Target(figure, name, bound=("at most", bound))
        for figure, bound in (("p50", 5), ("delivery_p50", 10))
        for name in (FRIENDS, ROOMS, FIELD)
    ],
)
