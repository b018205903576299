"""The server's CPU time that passes during a bystander's move, while others do their worst."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial

import msgspec

from benchmarks import servers
from benchmarks.load.player import Sample
from benchmarks.stalls.cases import CASES, Case
from benchmarks.stalls.stages import Person, Stage, Theatre
from benchmarks.suites.suite import Contenders, Effort, Suite, Target
from race_server.handlers import ROUTES

STALL_MS = 100
# For the pushes and the background work that follow a reply.
_AFTERMATH_MS = 1200

Gauge = Callable[[], Awaitable[float]]


async def _gauge(server: servers.Server, stack: AsyncExitStack) -> Gauge:
    """One call of the result sets a bystander going, and the next gives their worst stall."""
    (pid,), (port,) = server.pids, server.ports
    command = sys.executable, "-m", "benchmarks.stalls.bystander", str(pid), str(port)
    child = await stack.enter_async_context(servers.process(*command, cores=servers.SERVER_CORES))

    async def worst() -> float:
        assert child.stdin and child.stdout
        child.stdin.write(b"\n")
        return float(await child.stdout.readline())

    return worst


async def _send(case: Case, stage: Stage, people: list[Person]) -> None:
    shape = msgspec.structs.fields(ROUTES[case.request].shape)
    given = {field.name: ... for field in shape if field.required} | dict(case.fields)
    fields = {name: stage.fields[name] if x is ... else x for name, x in given.items()}
    sent = [each.request(case.request, **fields) for each in people for _ in range(case.times)]
    for reply in await asyncio.gather(*sent, return_exceptions=True):
        if isinstance(reply, RuntimeError) != case.refused:
            raise RuntimeError(f"the case {case.name!r} got {reply!r:.200}")


async def _measure(case: Case, theatre: Theatre, port: int, gauge: Gauge) -> Sample:
    stage = await theatre.stage(case.stage, keep=not case.spoils)
    people = stage.people if case.crowd else [stage.host]
    if case.cold:
        theatre.everyone += (people := [Person()])
        await people[0].enter(port, stage.host.token)
    await gauge()
    await _send(case, stage, people)
    if case.then:
        await case.then(theatre, stage)
    await asyncio.sleep(theatre.many(_AFTERMATH_MS, 0) / 1000)
    stall = await gauge()
    print(f"{case.name}: {stall:.0f} ms", file=sys.stderr, flush=True)
    return {"stall": stall}


async def _prepare(effort: Effort, stack: AsyncExitStack) -> Contenders:
    if missing := sorted(ROUTES.keys() - {case.request for case in CASES}):
        sys.exit(f"benchmarks/stalls/cases.py has no case for {', '.join(missing)}")
    warm = await stack.enter_async_context(servers.skippy())
    # The server's work for others while Redis waits for a disk or a busy core would count as stall.
    os.sched_setaffinity(warm.redis[0].pid, servers.SERVER_CORES)
    await warm.redis[0].client.config_set("appendfsync", "no")
    cold = await stack.enter_async_context(servers.node("--redis", warm.redis[0].url))
    nodes = [(each.ports[0], await _gauge(each, stack)) for each in (warm, cold)]
    theatre = Theatre(warm.ports[0], effort.many)
    stack.callback(theatre.close)
    return {case.name: partial(_measure, case, theatre, *nodes[case.cold]) for case in CASES}


SUITE = Suite(
    "Stalls",
    _prepare,
    (),
    [Target("stall", case.name, bound=("at most", STALL_MS)) for case in CASES],
    noisy=False,
)
