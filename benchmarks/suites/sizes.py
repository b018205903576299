"""What one match or party costs a node from start to finish, at a usual size and ten times that."""

import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, closing
from functools import partial
from time import process_time

from benchmarks import servers
from benchmarks.load.player import Sample
from benchmarks.load.wire import for_each
from benchmarks.stalls.stages import SEED, SHUFFLE, Stage, Theatre
from benchmarks.suites.suite import Contenders, Effort, Suite, Target
from engine.race import read_record

# Ten times, with the margin that the other targets of growth have.
_LINEAR = 13
# Held at once, so that the smaller takes enough memory to be measured.
_COPIES = 5
_MOVES = 40

Scenario = Callable[[Theatre, int], Awaitable[Stage]]


async def _players(theatre: Theatre, count: int) -> Stage:
    return await _finish(await theatre.race(count, _MOVES))


async def _spectators(theatre: Theatre, count: int) -> Stage:
    stage = await theatre.match(4)
    await stage.tell(await theatre.people(count), "watch")
    await stage.tell([stage.host], "start")
    await stage.play([SHUFFLE] * _MOVES)
    return await _finish(stage)


async def _moves(theatre: Theatre, count: int) -> Stage:
    return await _finish(await theatre.race(4, count))


async def _members(theatre: Theatre, count: int) -> Stage:
    stage = await theatre.match(2)
    members, code = await theatre.people(count), stage.fields["party"]
    await for_each(members, lambda person: person.request("party", party=code, follow=True))
    for _ in range(10):
        await stage.tell([stage.host], "chat", text="Ready?")
    return await _finish(stage)


async def _ghosts(theatre: Theatre, count: int) -> Stage:
    (keeper,) = await theatre.people(1)
    steps = [(60_000 + n, move) for n, move in enumerate(SHUFFLE * theatre.many(100, 1))]
    runs = [{"name": "Ghost", "steps": steps}] * theatre.many(count, 1)
    stage = await theatre.match(1, ghosts=(await keeper.ask("keep", seed=SEED, runs=runs))["match"])
    for request in ("start", "resign", "look"):
        await stage.tell([stage.host], request)
    return stage


async def _finish(stage: Stage) -> Stage:
    await stage.tell([stage.host], "end")
    return stage


async def verifying_ms(stage: Stage) -> float:
    pages = [await stage.host.ask("record", match=stage.fields["match"])]
    while cursor := pages[-1]["cursor"]:
        pages.append(await stage.host.ask("record", match=stage.fields["match"], cursor=cursor))
    text, began = "".join(page["text"] for page in pages), process_time()
    read_record(text)
    return (process_time() - began) * 1000


async def _measure(effort: Effort, scenario: Scenario, size: int) -> Sample:
    with tempfile.TemporaryDirectory() as folder:
        async with servers.node("--data", folder, "--limit", "scripted_players=40") as server:
            with closing(Theatre(server.ports[0], effort.many)) as theatre:
                # What only the first use costs would flatter the larger size.
                await scenario(theatre, 2)
                cpu, memory, copies = server.cpu(), server.memory(), effort.many(_COPIES)
                stages = [await scenario(theatre, size) for _ in range(copies)]
                return {
                    "cpu_ms": (server.cpu() - cpu) * 1000 / copies,
                    "kib": max(1, (server.memory() - memory) / 1024 / copies),
                    "verify": await verifying_ms(stages[0]),
                }


USUAL: dict[str, tuple[Scenario, int]] = {
    "players": (_players, 20),
    "spectators": (_spectators, 50),
    "moves a player": (_moves, 200),
    "party members": (_members, 20),
    "ghosts": (_ghosts, 4),
}


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    return {
        f"{size} {what}": partial(_measure, effort, scenario, size)
        for what, (scenario, usual) in USUAL.items()
        for size in (usual, 10 * usual)
    }


_FIGURES = ("cpu_ms", "kib", "verify")
SUITE = Suite(
    "One match or party, ten times as large",
    _prepare,
    _FIGURES,
    [
        Target(figure, f"{10 * usual} {what}", f"{usual} {what}", ("at most", _LINEAR))
        for what, (_, usual) in USUAL.items()
        for figure in _FIGURES
    ],
    noisy=False,
)
