"""Spreads long work, and the work for a crowd, over turns of the event loop so that moves pass."""

import asyncio
import time
from itertools import islice
from weakref import WeakKeyDictionary

# Seconds of one turn of the loop after which such work waits for the next.
SLICE = 0.004
_WOKEN_AT_ONCE = 32


class _Pacer:
    def __init__(self) -> None:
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
    loop = asyncio.get_running_loop()
    if loop not in _PACERS:
        _PACERS[loop] = _Pacer()
    await _PACERS[loop].take_turn()
