"""What a player takes in the server's memory, a move in Redis, and a command in imports."""

import sys
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks import servers
from benchmarks.load.player import Sample
from benchmarks.load.racer import seated
from benchmarks.load.wire import for_each
from benchmarks.suites.growth import play_races
from benchmarks.suites.suite import Contenders, Effort, Suite, Target

SEATED, STORED, COMMANDS = "5,000 seated", "200 finished races", "skippy --help, skippy deal"

RELEASE = f"{SEATED}, release"

_MOVES = 200
# Enough that the shortest winning line is not over by then.
_PADDING = 8
_HEAVY = {"textual", "websockets", "redis", "race_server.gateway"}
_LIST_MODULES = "import sys, clients.cli.main as m; m.run(sys.argv[1:]); print(*sys.modules)"


async def _memory(effort: Effort, source: Path = servers.ROOT) -> Sample:
    async with servers.skippy(source=source) as server:
        empty = server.memory()
        async with seated(server.ports, effort.many(1250), padding=_PADDING) as racers:
            at_the_start = server.memory()
            await for_each(racers, lambda racer: racer.rush(_MOVES))
            return {
                "kib_at_the_start": (at_the_start - empty) / len(racers) / 1024,
                "kib_at_200": (server.memory() - empty) / len(racers) / 1024,
            }


async def _stored(effort: Effort) -> Sample:
    """All that the races leave in Redis, with their joins, results and indexes."""
    async with servers.skippy() as server:
        client = server.redis[0].client
        moves = await play_races(server, effort.many(200))
        size = sum([await client.memory_usage(key, 0) or 0 async for key in client.scan_iter()])
    return {"bytes_a_move": size / moves}


async def _imports() -> Sample:
    heavy: set[str] = set()
    for arguments in (["--help"], ["deal", "friday"]):
        async with servers.process(sys.executable, "-c", _LIST_MODULES, *arguments) as command:
            loaded = set((await command.communicate())[0].decode().split())
            if "engine.game" not in loaded:
                raise RuntimeError(f"skippy {arguments[0]} failed")
        heavy |= loaded & _HEAVY
    return {"heavy_imports": len(heavy)}


async def _prepare(effort: Effort, _: AsyncExitStack) -> Contenders:
    released = {RELEASE: partial(_memory, effort, effort.release)} if effort.release else {}
    ours = {SEATED: partial(_memory, effort), STORED: partial(_stored, effort)}
    return {**ours, **released, COMMANDS: _imports}


SUITE = Suite(
    "Footprint",
    _prepare,
    (),
    (
        Target("kib_at_the_start", SEATED),
        Target("kib_at_200", SEATED, bound=("at most", 20)),
        Target("kib_at_200", SEATED, RELEASE),
        Target("bytes_a_move", STORED, bound=("at most", 60)),
        Target("heavy_imports", COMMANDS, bound=("at most", 0)),
    ),
    noisy=False,
)
