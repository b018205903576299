"""The one place where commands become stored events: decide, append, publish.

It is a group commit: what is asked while one batch is being stored goes in the next.
"""

import time
from collections import deque
from collections.abc import Sequence
from typing import Any

from race_server.runtime.aggregate import BATCH, AnyAggregate
from race_server.runtime.aggregate_type import Draft
from race_server.store import Append, Conflict, Head, Store
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks

# Seconds after which a batch takes no more work.
_TIME_TO_DECIDE = 0.008

_Queue = deque[AnyAggregate]
_Batch = dict[AnyAggregate, tuple[Draft[Any, Any], Append]]


class Committer:
    """`is_behind` tells that the last batch had no time for all that was waiting."""

    def __init__(self, store: Store, clock: Clock, metrics: Metrics, tasks: Tasks) -> None:
        self.is_behind = False
        self._store = store
        self._clock = clock
        self._metrics = metrics
        self._tasks = tasks
        self._with_requests = _Queue()
        # These get what time the requests leave of a batch.
        self._with_deadlines = _Queue()
        self._failing = _Queue()

    @property
    def waiting(self) -> int:
        """How many aggregates wait for the next batch."""
        return len(self._with_requests) + len(self._with_deadlines)

    def add(self, aggregate: AnyAggregate) -> None:
        """Put it in the next batch. Those whose last append failed get a batch of their own."""
        if aggregate.failing:
            self._failing.append(aggregate)
            self._tasks.start(self._commit_failing())
        elif aggregate.pending_requests and not aggregate.overdue:
            self._with_requests.append(aggregate)
        else:
            self._with_deadlines.append(aggregate)

    async def commit(self) -> dict[AnyAggregate, int]:
        """Commit the next batch. Gives how many moves each aggregate stored, if it stored any."""
        batch = self._decide([self._with_requests, self._with_deadlines])
        self.is_behind = bool(self.waiting) or any(each.overdue for each in batch)
        return await self._store_and_publish(batch)

    async def _commit_failing(self) -> None:
        await self._store_and_publish(self._decide([self._failing]))

    def _decide(self, queues: Sequence[_Queue]) -> _Batch:
        """Each aggregate turns its waiting commands into events, as a draft.

        It takes as many as there is time for, and at least one from each queue, so none starves.
        """
        now, until = self._clock(), time.perf_counter() + _TIME_TO_DECIDE
        batch: _Batch = {}
        requests = 0
        for queue in queues:
            while queue:
                aggregate = queue.popleft()
                requests += aggregate.pending_requests
                try:
                    batch[aggregate] = aggregate.decide(now, until)
                except Exception as error:
                    _abandon(aggregate, error)
                if time.perf_counter() > until or (
                    queue and requests + queue[0].pending_requests > BATCH
                ):
                    break
        return batch

    async def _store_and_publish(self, batch: _Batch) -> dict[AnyAggregate, int]:
        """Nothing is answered or shown until the store has it."""
        if not batch:
            return {}
        asked_at = [each.waiting_since for each, (draft, _) in batch.items() if draft.outcomes]

        # One call for all, each on condition that its log still ends where it did.
        outcomes = await self._store.append([append for _, append in batch.values()])

        # Publish what was stored. The others catch up with their logs and decide again.
        moves: dict[AnyAggregate, int] = {}
        for (aggregate, (draft, _)), outcome in zip(batch.items(), outcomes, strict=True):
            try:
                if isinstance(outcome, Head):
                    if count := aggregate.kind.count_moves(draft.events):
                        moves[aggregate] = count
                    aggregate.publish(draft, outcome)
                else:
                    self._metrics.conflicts.inc(
                        isinstance(outcome, Conflict) and bool(draft.events)
                    )
                    aggregate.retry(outcome)
            except Exception as error:
                _abandon(aggregate, error)
        self._metrics.moves.inc(sum(moves.values()))
        if asked_at:
            self._metrics.acknowledgement.observe(time.perf_counter() - min(asked_at))
        return moves


def _abandon(aggregate: AnyAggregate, error: Exception) -> None:
    logger.bug("a log could not be advanced", error, log=aggregate.log)
    aggregate.abandon()
