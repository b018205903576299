"""Hands searches to worker processes. Each kind of work has its own, so none delays another."""

import asyncio
import secrets
from collections.abc import Iterator
from itertools import count

from engine.refusal import Refusal
from race_server.solving import searches
from race_server.solving.reviews import Reviews
from race_server.solving.worker_process import WorkerProcess
from race_server.support.tasks import Tasks

_WAITING_CREATORS = 1000
_PAR_QUEUE = 256


async def winnable_seed(worker: WorkerProcess) -> str:
    """128 random bits, since a shorter seed could be worked out from the face-up cards."""
    return await _first_winnable(worker, (secrets.token_hex(16) for _ in count()))


async def _first_winnable(worker: WorkerProcess, seeds: Iterator[str]) -> str:
    while not await worker.run(searches.is_winnable, seed := next(seeds)):
        pass
    return seed


class Solver:
    """A worker for each kind of search. `bots` also makes ghosts, and `hints` also practice deals.

    `files` verifies and reviews the records that are posted.
    """

    def __init__(self, tasks: Tasks, queue: int, ready_deals: int) -> None:
        self.bots = WorkerProcess(queue, niceness=5)
        self.hints = WorkerProcess(queue, niceness=10)
        self._dealing = WorkerProcess(_WAITING_CREATORS, niceness=5)
        self.par = WorkerProcess(_PAR_QUEUE, niceness=15)
        self.files = WorkerProcess(queue, niceness=15)
        self.reviews = Reviews(WorkerProcess(queue, niceness=15))
        self._ready: asyncio.Queue[str] = asyncio.Queue(ready_deals)
        if ready_deals:
            tasks.start(self._keep_deals_ready())

    async def fresh_seed(self) -> str:
        """A secret seed that is proven winnable."""
        if self._ready.empty():
            return await winnable_seed(self._dealing)
        return self._ready.get_nowait()

    async def first_winnable(self, seeds: Iterator[str]) -> str:
        return await _first_winnable(self._dealing, seeds)

    async def close(self) -> None:
        for worker in (self.bots, self.hints, self._dealing, self.par, self.files):
            await worker.close()
        await self.reviews.worker.close()

    async def _keep_deals_ready(self) -> None:
        while True:
            try:
                await self._ready.put(await winnable_seed(self._dealing))
            except Refusal:
                await asyncio.sleep(1)
