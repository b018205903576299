"""The server's CPU time that passes during a bystander's move, while others do their worst."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial

import msgspec

from benchmarks.load.player import Sample
from benchmarks.stalls import chores
from benchmarks.stalls.cases import CASES, Case
from benchmarks.stalls.rig import Rig
from benchmarks.stalls.stages import Person, Stage
from benchmarks.suites.suite import Contenders, Effort, Row, Suite, at_most
from race_server.protocol.catalogue import request_types


async def _send(case: Case, stage: Stage, people: list[Person]) -> None:
    shape = msgspec.structs.fields(request_types()[case.request])
    given = {field.name: ... for field in shape if field.required} | dict(case.fields)
    fields = {name: stage.fields[name] if x is ... else x for name, x in given.items()}
    sent = [each.request(case.request, **fields) for each in people for _ in range(case.times)]
    for reply in await asyncio.gather(*sent, return_exceptions=True):
        if isinstance(reply, Exception) != case.refused:
            raise RuntimeError(f"it got {reply!r:.200}")


async def _play(case: Case, rig: Rig) -> float:
    theatre, node = rig.theatre, rig.cold if case.cold else rig.warm
    stage = await theatre.stage(case.stage, keep=not case.spoils)
    people = stage.people[: case.at_most] if case.crowd else [stage.host]
    if case.cold:
        theatre.everyone += (people := [Person()])
        await people[0].enter(node.port, stage.host.token)

    async def work() -> None:
        await _send(case, stage, people)
        if case.then:
            await case.then(theatre, stage)

    return await rig.worst_stall(node, work(), only_reads=case.only_reads)


_STALLS = {case.name: partial(_play, case) for case in CASES} | chores.CHORES


async def _measure(stall_of: Callable[[Rig], Awaitable[float]], rig: Rig) -> Sample:
    return {"stall_ms": await stall_of(rig)}


async def _prepare(effort: Effort, stack: AsyncExitStack) -> Contenders:
    if missing := sorted(
        request_types().keys() - {case.request for case in CASES} - chores.REQUESTS
    ):
        sys.exit(f"benchmarks/stalls/cases.py has no case for {', '.join(missing)}")
    rig = Rig(stack)
    await rig.start(effort.many)
    return {name: partial(_measure, stall_of, rig) for name, stall_of in _STALLS.items()}


SUITE = Suite(
    _prepare, [Row("Longest stall, ms", "stall_ms", target=at_most(100))], rounds=1, cases=True
)
