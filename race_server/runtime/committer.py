"""The one place where commands become stored events: decide, append, publish.

It is a group commit: what is asked while one batch is being stored goes in the next.
"""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from race_server.runtime.aggregate import BATCH, AnyAggregate, Draft
from race_server.store import Conflict, Head, Store
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks

# Seconds after which a slow batch, such as one for a failed shard, stops holding up the next.
_PATIENCE = 0.05
# A commit costs several times what one more move in it does. So while this many players are in
# active matches, moves that can wait are committed only once in this many seconds, or
# once this many matches have some.
CROWD = 16
LINGER = 0.03
_COMPANY = 40
# Seconds after which a batch takes no more work.
_DECIDING = 0.008


class Committer:
    def __init__(self, store: Store, clock: Clock, metrics: Metrics, tasks: Tasks) -> None:
        self._store = store
        self._clock = clock
        self._metrics = metrics
        self._tasks = tasks
        self._waiting: deque[AnyAggregate] = deque()
        # Those with deadlines to work off. They get the time that the waiting leave of a batch.
        self._due: deque[AnyAggregate] = deque()
        self._failing: deque[AnyAggregate] = deque()
        self._batches = 0
        self._last_began = 0.0
        self._active: set[AnyAggregate] = set()
        self._crowded = False
        self._urgent = asyncio.Event()

    async def commit(self, *queues: deque[AnyAggregate]) -> None:
        """Take a batch from the queues. Nothing is answered or shown until the store has it."""
        # Decide: each aggregate turns its waiting commands into events, as a draft.
        drafts = self._decide(queues)
        asked = [each.waiting_since for each, draft in drafts.items() if draft.outcomes]

        # Append: one call for all, each on condition that its log still ends where it did.
        outcomes = await self._store.append([draft.append for draft in drafts.values()])

        # Publish what was stored. The others catch up with their logs and decide again.
        moves = 0
        for (aggregate, draft), outcome in zip(drafts.items(), outcomes, strict=True):
            try:
                if isinstance(outcome, Head):
                    moves += aggregate.kind.count_moves(draft.events)
                    aggregate.publish(draft, outcome)
                else:
                    self._metrics.conflicts.inc(
                        isinstance(outcome, Conflict) and bool(draft.events)
                    )
                    aggregate.retry(outcome)
            except Exception as error:
                _abandon(aggregate, error)
        self._metrics.moves.inc(moves)
        if asked:
            self._metrics.acknowledgement.observe(time.perf_counter() - min(asked))

    def _decide(self, queues: Sequence[deque[AnyAggregate]]) -> dict[AnyAggregate, Draft[Any, Any]]:
        """As many as there is time for, and at least one from each queue so that none starves."""
        now, until = self._clock(), time.perf_counter() + _DECIDING
        drafts: dict[AnyAggregate, Draft[Any, Any]] = {}
        requests = 0
        for queue in queues:
            while queue:
                aggregate = queue.popleft()
                requests += aggregate.backlog
                self._active.add(aggregate)
                try:
                    drafts[aggregate] = aggregate.decide(now, until)
                except Exception as error:
                    _abandon(aggregate, error)
                if time.perf_counter() > until or (queue and requests + queue[0].backlog > BATCH):
                    break
        return drafts

    def add(self, aggregate: AnyAggregate) -> None:
        """Put it in the next batch. Those whose last append failed get a batch of their own."""
        if aggregate.failing:
            self._failing.append(aggregate)
            self._tasks.start(self._commit_failing())
        else:
            is_asked = aggregate.backlog and not aggregate.overdue
            (self._waiting if is_asked else self._due).append(aggregate)
            if len(self._waiting) == _COMPANY:
                self.hurry()
            if not self._batches:
                self._begin()

    def hurry(self) -> None:
        """Somebody is waiting for an answer, so the next batch must not linger."""
        self._urgent.set()

    def tick(self) -> None:
        """Note how busy the node is, and let waiting work overtake a slow batch."""
        self._crowded = sum(len(each.present) for each in self._active) >= CROWD
        self._active.clear()
        if (self._waiting or self._due) and time.perf_counter() - self._last_began > _PATIENCE:
            self._begin()

    def _begin(self) -> None:
        self._batches += 1
        self._tasks.start(self._commit_waiting())

    async def _commit_waiting(self) -> None:
        try:
            while self._waiting or self._due:
                await self._linger()
                self._last_began = time.perf_counter()
                self._urgent.clear()
                await self.commit(self._waiting, self._due)
                # Let the replies out before deciding more.
                await asyncio.sleep(0)
        finally:
            self._batches -= 1

    async def _linger(self) -> None:
        wait = self._last_began + LINGER - time.perf_counter()
        lacks_company = self._crowded and len(self._waiting) < _COMPANY
        if lacks_company and wait > 0 and not self._urgent.is_set():
            timer = asyncio.get_running_loop().call_later(wait, self._urgent.set)
            await self._urgent.wait()
            timer.cancel()

    async def _commit_failing(self) -> None:
        if self._failing:
            await self.commit(self._failing)


def _abandon(aggregate: AnyAggregate, error: Exception) -> None:
    logger.bug("a log could not be advanced", error, log=aggregate.log)
    aggregate.abandon()
