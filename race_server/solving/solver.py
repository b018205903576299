"""Hands searches to worker processes. Each kind of work has its own, so none delays another."""

import asyncio
import secrets
from collections import OrderedDict
from collections.abc import Iterator

from engine.game import CARDS_IN_GAME
from engine.refusal import Refusal
from race_server.solving import searches
from race_server.solving.reviews import Reviews
from race_server.solving.worker_process import WorkerProcess
from race_server.support.tasks import Tasks

_WAITING_CREATORS = 1000
_PAR_QUEUE = 256
# How many of the latest random deals have their par kept until their race starts.
_PARS_KEPT = 10_000


async def winnable_deal(worker: WorkerProcess) -> tuple[str, int]:
    """A random seed and its par. The line that gives the par also proves that the deal can be won.

    A seed has 128 bits, since a shorter one could be worked out from the face-up cards.
    """
    while not (par := await worker.run(searches.par, seed := secrets.token_hex(16))):
        pass
    return seed, par


class Solver:
    """A worker for each kind of search. `bots` also makes ghosts, and `hints` also practice deals.

    `files` verifies and reviews the records that are posted.
    """

    def __init__(self, tasks: Tasks, queue: int, ready_deals: int) -> None:
        self.bots = WorkerProcess(queue, niceness=5)
        self.hints = WorkerProcess(queue, niceness=10)
        self._dealing = WorkerProcess(_WAITING_CREATORS, niceness=5)
        self._scoring = WorkerProcess(_PAR_QUEUE, niceness=15)
        self.files = WorkerProcess(queue, niceness=15)
        self.reviews = Reviews(WorkerProcess(queue, niceness=15))
        self._ready: asyncio.Queue[tuple[str, int]] = asyncio.Queue(ready_deals)
        self._pars: OrderedDict[str, int] = OrderedDict()
        if ready_deals:
            tasks.start(self._keep_deals_ready())

    async def fresh_seed(self) -> str:
        """A secret seed that is proven winnable."""
        if self._ready.empty():
            seed, par = await winnable_deal(self._dealing)
        else:
            seed, par = self._ready.get_nowait()
        self._pars[seed] = par
        if len(self._pars) > _PARS_KEPT:
            self._pars.popitem(last=False)
        return seed

    async def first_winnable(self, seeds: Iterator[str]) -> str:
        while not await self._dealing.run(searches.has_first_win, seed := next(seeds)):
            pass
        return seed

    async def is_winnable(self, seed: str) -> bool | None:
        """None where the search ran out of nodes."""
        return await self._scoring.run(searches.is_winnable, seed)

    async def par(self, seed: str, goal: int) -> int | None:
        """A whole game on a deal from `fresh_seed` needs no second search."""
        if goal == CARDS_IN_GAME and seed in self._pars:
            return self._pars[seed]
        return await self._scoring.run(searches.par, seed, goal)

    async def close(self) -> None:
        for worker in (self.bots, self.hints, self._dealing, self._scoring, self.files):
            await worker.close()
        await self.reviews.worker.close()

    async def _keep_deals_ready(self) -> None:
        while True:
            try:
                await self._ready.put(await winnable_deal(self._dealing))
            except Refusal:
                await asyncio.sleep(1)
