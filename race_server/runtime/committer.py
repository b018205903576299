"""Group commit: what the rooms are asked while one batch is being stored goes in the next."""

import asyncio
import time
from itertools import accumulate, takewhile

from engine.race.events import Moved, Undone
from race_server.runtime.aggregate import BATCH, Draft, Room
from race_server.store import Conflict, Head, Store
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks

# Seconds after which a slow batch, such as one for a failed shard, stops holding up the next.
_PATIENCE = 0.05


class Committer:
    def __init__(self, store: Store, clock: Clock, metrics: Metrics, tasks: Tasks) -> None:
        self._store = store
        self._clock = clock
        self._metrics = metrics
        self._tasks = tasks
        self._waiting: list[Room] = []
        self._suspects: list[Room] = []
        self._batches = 0
        self._last_began = 0.0

    def add(self, room: Room) -> None:
        """Rooms whose last append failed get a batch of their own, so that they delay no other."""
        if room.failing:
            self._suspects.append(room)
            if len(self._suspects) == 1:
                self._tasks.start(self._commit_suspects())
        else:
            self._waiting.append(room)
            if not self._batches:
                self._begin()

    def hurry(self) -> None:
        if self._waiting and time.perf_counter() - self._last_began > _PATIENCE:
            self._begin()

    def _begin(self) -> None:
        self._batches += 1
        self._tasks.start(self._commit_waiting())

    async def _commit_waiting(self) -> None:
        try:
            while self._waiting:
                totals = accumulate(room.backlog for room in self._waiting)
                count = max(1, len(list(takewhile(lambda total: total <= BATCH, totals))))
                rooms, self._waiting = self._waiting[:count], self._waiting[count:]
                self._last_began = time.perf_counter()
                await self._commit(rooms)
                # Let the replies out before deciding more.
                await asyncio.sleep(0)
        finally:
            self._batches -= 1

    async def _commit_suspects(self) -> None:
        rooms, self._suspects = self._suspects, []
        await self._commit(rooms)

    async def _commit(self, rooms: list[Room]) -> None:
        now, drafts = self._clock(), dict[Room, Draft]()
        for room in rooms:
            try:
                drafts[room] = room.draft(now)
            except Exception as error:
                _abandon(room, error)
        asked = [room.waiting_since for room, draft in drafts.items() if draft.outcomes]
        outcomes = await self._store.append([draft.append for draft in drafts.values()])
        moves = 0
        for (room, draft), outcome in zip(drafts.items(), outcomes, strict=True):
            if isinstance(outcome, Head):
                moves += len([event for event in draft.events if type(event) in (Moved, Undone)])
            elif isinstance(outcome, Conflict) and draft.events:
                self._metrics.conflicts.inc()
            try:
                room.conclude(draft, outcome)
            except Exception as error:
                _abandon(room, error)
        self._metrics.moves.inc(moves)
        if asked:
            self._metrics.acknowledgement.observe(time.perf_counter() - min(asked))


def _abandon(room: Room, error: Exception) -> None:
    logger.bug("a match could not be advanced", error, match=room.code)
    room.abandon()
