"""The server's use of the solver. Each kind of work has a lane, so none can delay another."""

import asyncio
import contextlib
import secrets
from collections.abc import Iterator
from itertools import count
from weakref import WeakSet

from engine.race import Refusal
from engine.race.commands import RecordPar
from race_server.runtime.aggregate import Room
from race_server.runtime.registry import Rooms
from race_server.solving import searches
from race_server.solving.worker_process import WorkerProcess
from race_server.support.tasks import Tasks

_WAITING_CREATORS = 1000
_PAR_QUEUE = 256


async def winnable_seed(lane: WorkerProcess) -> str:
    """128 random bits, since a shorter seed could be worked out from the face-up cards."""
    return await _first_winnable(lane, (secrets.token_hex(16) for _ in count()))


async def _first_winnable(lane: WorkerProcess, seeds: Iterator[str]) -> str:
    while not await lane.run(searches.is_winnable, seed := next(seeds)):
        pass
    return seed


class Solver:
    """`rivals` makes bots and ghosts; `advice` answers players who are not racing."""

    def __init__(self, rooms: Rooms, tasks: Tasks, queue: int, ready_deals: int, par: bool) -> None:
        self.rivals = WorkerProcess(queue, niceness=5)
        self.advice = WorkerProcess(queue, niceness=10)
        self._dealing = WorkerProcess(_WAITING_CREATORS, niceness=5)
        self._judging = WorkerProcess(_PAR_QUEUE, niceness=15)
        self._rooms = rooms
        self._tasks = tasks
        self._ready: asyncio.Queue[str] = asyncio.Queue(ready_deals)
        self._proving: WeakSet[Room] = WeakSet()
        self._scoring: WeakSet[Room] = WeakSet()
        if ready_deals:
            tasks.start(self._keep_deals_ready())
        if par:
            rooms.watchers.append(self._table_changed)

    async def fresh_seed(self) -> str:
        """A secret seed that is proven winnable."""
        if self._ready.empty():
            return await winnable_seed(self._dealing)
        return self._ready.get_nowait()

    async def first_winnable(self, seeds: Iterator[str]) -> str:
        return await _first_winnable(self._dealing, seeds)

    async def close(self) -> None:
        for lane in (self.rivals, self.advice, self._dealing, self._judging):
            await lane.close()

    async def _keep_deals_ready(self) -> None:
        while True:
            try:
                await self._ready.put(await winnable_seed(self._dealing))
            except Refusal:
                await asyncio.sleep(1)

    def _table_changed(self, room: Room) -> None:
        """Par waits for the start, since the host can change the goal until then."""
        if room.race is None or room.race.table.finish:
            return
        table = room.race.table
        if table.proven is None and room not in self._proving:
            self._proving.add(room)
            self._tasks.start(self._prove(room.code, table.deal.seed))
        if table.par is None and table.phase != "lobby" and room not in self._scoring:
            self._scoring.add(room)
            self._tasks.start(self._score(room.code, table.deal.seed, table.settings.goal))

    async def _prove(self, code: str, seed: str) -> None:
        with contextlib.suppress(Refusal):
            proven = await self._judging.run(searches.is_winnable, seed)
            await self._rooms.open(code).ask(RecordPar(proven, None))

    async def _score(self, code: str, seed: str, goal: int) -> None:
        with contextlib.suppress(Refusal):
            par = await self._judging.run(searches.par, seed, goal)
            race = await self._rooms.open(code).ask()
            await self._rooms.open(code).ask(RecordPar(race.table.proven, par))
