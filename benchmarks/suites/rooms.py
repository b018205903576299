"""50 races of four, at 1,000 moves a second and flat out, against the release and other servers."""

from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import servers
from benchmarks.load import rivals
from benchmarks.load.player import Sample, measure
from benchmarks.load.racer import seated, spread_out
from benchmarks.suites.suite import (
    ECHO,
    MESSAGES,
    PATCHES,
    RELEASE,
    Contenders,
    Effort,
    Row,
    Suite,
    at_least_times,
    at_most_times,
)

_ROOMS = 50
_MOVES_A_SECOND = 5
_SECONDS = 1.5
# Races for each player to get through when playing flat out.
_RACES = 2
_PACED_MOVES = 30


async def warm_up(server: servers.Server, effort: Effort) -> None:
    """Node compiles as it runs, so Colyseus plays flat out for a while before it is measured."""
    async with rivals.joined(rivals.ColyseusPlayer, server.port, effort.many(_ROOMS)) as players:
        await measure(players, server, effort.seconds(_SECONDS))


async def _skippy(pace: float | None, effort: Effort, source: Path) -> Sample:
    async with (
        servers.skippy(source) as server,
        seated(server.port, effort.many(_ROOMS), races=1 if pace else _RACES) as racers,
    ):
        if pace:
            await spread_out(racers, _PACED_MOVES)
        return await measure(racers, server, effort.seconds(_SECONDS), pace)


async def _prepare(pace: float | None, effort: Effort, stack: AsyncExitStack) -> Contenders:
    async def play(kind: type[rivals.Rival], server: servers.Server) -> Sample:
        async with rivals.joined(kind, server.port, effort.many(_ROOMS)) as players:
            return await measure(players, server, effort.seconds(_SECONDS), pace)

    contenders = effort.each_source(partial(_skippy, pace))
    name, mode = (MESSAGES, "message") if pace else (PATCHES, "patch")
    if effort.includes(name):
        colyseus = await stack.enter_async_context(servers.colyseus(mode))
        await warm_up(colyseus, effort)
        contenders[name] = partial(play, rivals.ColyseusPlayer, colyseus)
    if effort.includes(ECHO):
        echo = await stack.enter_async_context(servers.echo())
        contenders[ECHO] = partial(play, rivals.EchoPlayer, echo)
    return contenders


_paced = partial(Row, "At 1,000 moves a second: µs a move", "all_cpu_us")
PACED = Suite(
    partial(_prepare, _MOVES_A_SECOND),
    (_paced(RELEASE, at_most_times(0.6)), _paced(MESSAGES, at_most_times(1.2)), _paced(ECHO)),
    rounds=5,
)

_flat_out = partial(Row, "Flat out: moves a CPU-second, without Redis", "moves_a_cpu_second")
SATURATED = Suite(
    partial(_prepare, None),
    (
        Row("Flat out: µs a move", "all_cpu_us", RELEASE, at_most_times(1)),
        _flat_out(PATCHES, at_least_times(0.5)),
        _flat_out(ECHO),
    ),
    rounds=5,
)
