"""A heap of callbacks, each with the time at which it is due. Those not yet due cost nothing."""

import heapq
import math
from collections.abc import Callable
from itertools import count
from time import perf_counter

from race_server.support import logger
from race_server.support.clock import Clock

Callback = Callable[[], None]
# The time, and a serial number that keeps callbacks with the same time in order.
_Entry = tuple[int, int]


class Deadlines:
    """Times are by the node's clock, so they also pass when a test skips that clock ahead.

    `on_new_earliest` tells whoever calls `run_due` that it has to come back sooner.
    """

    def __init__(self, clock: Clock, on_new_earliest: Callback) -> None:
        self._clock = clock
        self._on_new_earliest = on_new_earliest
        # A cancelled entry stays in the heap for a while, but its callback is let go at once.
        self._heap: list[_Entry] = []
        self._callbacks: dict[_Entry, Callback] = {}
        self._entries: dict[Callback, _Entry] = {}
        self._serials = count()

    @property
    def earliest(self) -> float:
        return self._heap[0][0] if self._heap else math.inf

    def set(self, at: int, callback: Callback) -> None:
        """Have `callback` called once, at this time or at an earlier one that is already set."""
        if known := self._entries.get(callback):
            if known[0] <= at:
                return
            self.cancel(callback)
        entry = self._entries[callback] = at, next(self._serials)
        self._callbacks[entry] = callback
        heapq.heappush(self._heap, entry)
        if self._heap[0] is entry:
            self._on_new_earliest()

    def cancel(self, callback: Callback) -> None:
        if entry := self._entries.pop(callback, None):
            del self._callbacks[entry]
            if len(self._heap) > 2 * len(self._callbacks):
                self._heap = sorted(self._callbacks)

    def run_due(self, seconds: float) -> bool:
        """Call those that are due, for about this long at most. Tells whether that was all."""
        now, until = self._clock(), perf_counter() + seconds
        while self._heap and self._heap[0][0] <= now:
            if perf_counter() > until:
                return False
            if callback := self._callbacks.pop(heapq.heappop(self._heap), None):
                del self._entries[callback]
                try:
                    callback()
                except Exception as error:
                    logger.bug("a deadline's work failed", error)
        return True
