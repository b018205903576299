"""Lets one node at a time do a job for all that ask, so that they share a batch."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence

from race_server.store import Row, Store
from race_server.support.clock import Clock

_REQUESTS_AT_ONCE = 200
# In seconds.
_FIRST_POLL, _LONGEST_POLL = 0.005, 0.05
_PATIENCE = 0.5
# Milliseconds after which a request's node is taken to have died.
_ABANDONED = 5_000


class OneWriter:
    """Nodes queue their requests in an index. The first does `work` for all, and removes them.

    This only saves effort: two nodes can work at once and a request can get lost, so the work must
    be safe to repeat, and whoever asked must check it. `progress` gives something that changes
    while the work goes on. If that stands still, the next in the queue takes over.
    """

    def __init__(
        self,
        store: Store,
        index: str,
        clock: Clock,
        work: Callable[[Sequence[bytes]], Awaitable[None]],
        progress: Callable[[], Awaitable[object]],
    ) -> None:
        self._store = store
        self._index = index
        self._clock = clock
        self._work = work
        self._progress = progress
        self._id = secrets.token_hex(6)
        self._asking = asyncio.Lock()

    async def ask(self, request: bytes = b"") -> bool:
        """Returns once the request has left the queue, with whether this node did the work."""
        async with self._asking:
            own = Row(self._id, self._clock(), request)
            await self._store.put(self._index, [own])
            if not await self._wait_for_turn():
                return False
            rows = await self._store.rows(self._index, limit=_REQUESTS_AT_ONCE)
            requests = {row.member: row.value for row in (*rows, own)}
            await self._work(list(requests.values()))
            await self._store.remove(self._index, list(requests))
            return True

    async def remove_abandoned(self) -> None:
        if rows := await self._store.rows(self._index, up_to=self._clock() - _ABANDONED):
            await self._store.remove(self._index, [row.member for row in rows])

    async def _wait_for_turn(self) -> bool:
        """False if another node has taken the request."""
        loop, pause = asyncio.get_running_loop(), _FIRST_POLL
        seen: object = None
        look_at = 0.0
        while ahead := await self._store.rank(self._index, self._id):
            if loop.time() >= look_at:
                if (progress := await self._progress()) == seen:
                    return True
                # Those further back wait longer, so that only one takes over.
                seen, look_at = progress, loop.time() + _PATIENCE * min(ahead, 3)
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_POLL)
        return ahead == 0
