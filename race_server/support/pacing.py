"""Spreads long work, and the work for a crowd, over turns of the event loop so that moves pass."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from itertools import islice
from weakref import WeakKeyDictionary

# Seconds of one turn of the loop after which such work waits for the next.
SLICE = 0.004
_WOKEN_AT_ONCE = 32
# Fewer than a node has connections to Redis, so that the append of a move waits behind no crowd.
ADMITTED = 24
# Seconds after which a request that is still waiting for something makes room for another.
_PLACE_KEPT = 0.5


class _Pacer:
    def __init__(self) -> None:
        self.places = asyncio.Semaphore(ADMITTED)
        self._slice_ends_at: float | None = None
        self._queue: dict[asyncio.Event, None] = {}

    async def take_turn(self) -> None:
        if self._has_time() and not self._queue:
            return
        ticket = asyncio.Event()
        self._queue[ticket] = None
        try:
            while await ticket.wait() and not self._has_time():
                ticket.clear()
        finally:
            del self._queue[ticket]
            # Even after a cancellation there must be a slice, whose end wakes the rest.
            self._has_time()

    def _has_time(self) -> bool:
        """The first to ask in a turn of the loop begins its slice."""
        now = time.perf_counter()
        if self._slice_ends_at is None:
            self._slice_ends_at = now + SLICE
            asyncio.get_running_loop().call_soon(self._end_slice)
        return now <= self._slice_ends_at

    def _end_slice(self) -> None:
        self._slice_ends_at = None
        for ticket in islice(self._queue, _WOKEN_AT_ONCE):
            ticket.set()


_PACERS: WeakKeyDictionary[asyncio.AbstractEventLoop, _Pacer] = WeakKeyDictionary()


async def take_turn() -> None:
    """Call it before a piece of work. It waits, in order, only if this turn's slice is used up."""
    await _pacer().take_turn()


@asynccontextmanager
async def admitted() -> AsyncIterator[None]:
    """Lets a crowd's requests in a few at a time and in order, or they would swamp the store."""
    places = _pacer().places
    await places.acquire()
    with ExitStack() as place:
        place.callback(places.release)
        place.callback(asyncio.get_running_loop().call_later(_PLACE_KEPT, place.close).cancel)
        await take_turn()
        yield


def _pacer() -> _Pacer:
    loop = asyncio.get_running_loop()
    if loop not in _PACERS:
        _PACERS[loop] = _Pacer()
    return _PACERS[loop]
