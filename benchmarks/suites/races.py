"""Whole races of four with default settings, from `create` to the recorded result.

The server runs with no flags, so it proves each random deal and finds its par. A person makes about
one move a second. These players make 12, so that a race takes 17 seconds and not 200, and there are
enough of them that the node ticks as a busy one does.
"""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean
from typing import Any

import msgpack

from benchmarks import servers
from benchmarks.load.player import Sample, raise_any_failure
from benchmarks.load.racer import Racer, connected, join, plan_moves, winning_line
from benchmarks.load.wire import until
from benchmarks.suites.suite import RELEASE, Contenders, Effort, Row, Suite, at_most_times
from race_server.protocol import MSGPACK

_RACES, _SEATS = 40, 4
_MOVES_A_SECOND = 12
# The races' own deals are random, so par is compared on these. Fewer could give either verdict.
_PAR_SEEDS = [f"bench-{number}" for number in range(100)]
# Where the entry `created` has the seed: its type's number comes first, then at, match and host.
_SEED_FIELD = 4
_PATIENCE_SECONDS = 180


class _Contestant(Racer):
    has_started = has_finished = False
    par: int | None = None

    def pushed(self, kind: str, message: bytes) -> None:
        self.has_started |= kind == "started"
        self.has_finished |= kind == "finished"
        if kind in ("finished", "par"):
            self.par = MSGPACK.decode(message)["par"]


async def _race(server: servers.Server, room: Sequence[_Contestant], effort: Effort) -> None:
    host, chance = room[0], Random(0)
    settings = {"countdown": 0} if effort.is_trial else {}
    match = (await host.ask("create", **settings))["match"]
    await join(room, match)
    for racer in room:
        await racer.ask("ready", match=match)
    plan_moves(room, match, winning_line(await _secret_seed(server, match)))
    await until(lambda: all(racer.has_started for racer in room))
    for racer in room:
        racer.play(effort.scale / _MOVES_A_SECOND, chance)
    await until(
        lambda: (host.has_finished and host.par) or any(racer.failure for racer in room),
        _PATIENCE_SECONDS,
    )
    raise_any_failure(room)
    while not (await host.ask("history"))["total"]:  # noqa: ASYNC110 - it is another process
        await asyncio.sleep(0.5)


async def _secret_seed(server: servers.Server, match: str) -> str:
    """Players can only win a deal that they know, so it is read from the store."""
    entries: Any = await server.store.xrange(f"skippy:log:{{match:{match}}}", count=1)
    return str(msgpack.unpackb(entries[0][1][b"e"])[_SEED_FIELD])


async def _start_solvers(server: servers.Server) -> None:
    """A solver process starts with its first job, which a server that has been up has long had."""
    async with connected(server.port, 1, _Contestant) as (racer,):
        match = (await racer.ask("create", countdown=0))["match"]
        await join([racer], match)
        await racer.ask("start", match=match)
        await racer.ask("end", match=match)
        await until(lambda: racer.par)
    await server.finish_work()


async def _mean_par(server: servers.Server, effort: Effort) -> float:
    seeds = _PAR_SEEDS[: effort.many(len(_PAR_SEEDS))]
    async with connected(server.port, 1, Racer) as (asker,):
        return float(mean([(await asker.ask("deal", seed=seed))["par"] for seed in seeds]))


def _cpu(server: servers.Server) -> tuple[float, float, float]:
    return server.cpu(), server.solver_cpu(), server.redis_cpu()


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    races = effort.many(_RACES)
    # A deal's par is the same every time, so later rounds don't ask again.
    pars: dict[Path, float] = {}

    async def turn(source: Path) -> Sample:
        # A trial run saves time: its races have no countdown, and its players are faster still.
        flags = ("--rate-limit", "0") if effort.is_trial else ()
        async with servers.skippy(source, flags) as server:
            await _start_solvers(server)
            async with connected(server.port, races * _SEATS, _Contestant) as racers:
                rooms = [racers[first : first + _SEATS] for first in range(0, len(racers), _SEATS)]
                before = _cpu(server)
                await asyncio.gather(*(_race(server, room, effort) for room in rooms))
                # The deals that were taken from those kept ready have to be made up.
                await server.finish_work()
                node, solver, redis = (
                    (now - then) / races * 1e3
                    for now, then in zip(_cpu(server), before, strict=True)
                )
            if source not in pars:
                pars[source] = await _mean_par(server, effort)
        return {
            "all_cpu_ms": node + solver + redis,
            "node_ms": node,
            "solver_ms": solver,
            "redis_ms": redis,
            "moves_a_race": sum(racer.answered for racer in racers) / races,
            "par": pars[source],
            "par_of_these_races": mean(room[0].par or 0 for room in rooms),
        }

    return {name: partial(turn, source) for name, source in effort.sources().items()}


SUITE = Suite(
    _prepare,
    (
        Row("A whole race: CPU ms", "all_cpu_ms", RELEASE, at_most_times(0.5)),
        Row("Mean par, moves", "par", RELEASE, at_most_times(1)),
    ),
    rounds=3,
)
