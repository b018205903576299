"""Does a piece of work once for all who ask for it, and keeps the latest results."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar

from engine.refusal import Refusal

Result = TypeVar("Result")

_CHECK_SECONDS = 0.25


class SharedWork(Generic[Result]):
    """Results are kept, least recently used out first, while their weights sum to `capacity`.

    Work is cancelled once nobody waits for it. A failure reaches all who wait, and is not kept.
    """

    def __init__(self, capacity: int, weigh: Callable[[Result], int]) -> None:
        self._capacity = capacity
        self._weigh = weigh
        self._kept: dict[Hashable, Result] = {}
        self._weight = 0
        self._running: dict[Hashable, asyncio.Task[Result]] = {}
        self._waiting: Counter[Hashable] = Counter()

    async def get(
        self, key: Hashable, make: Callable[[], Awaitable[Result]], gone: Callable[[], bool]
    ) -> Result:
        """`gone` tells whether the asker has stopped waiting."""
        if key in self._kept:
            self._kept[key] = self._kept.pop(key)
            return self._kept[key]
        if key not in self._running:
            self._running[key] = asyncio.create_task(self._make_and_keep(key, make))
        task = self._running[key]
        self._waiting[key] += 1
        try:
            while not task.done():
                if gone():
                    raise Refusal("unavailable", "asker_gone", "the connection closed")
                await asyncio.wait([task], timeout=_CHECK_SECONDS)
            return task.result()
        finally:
            self._waiting[key] -= 1
            if not self._waiting[key]:
                del self._waiting[key]
                self._running.pop(key).cancel()

    async def _make_and_keep(self, key: Hashable, make: Callable[[], Awaitable[Result]]) -> Result:
        result = self._kept[key] = await make()
        self._weight += self._weigh(result)
        while self._weight > self._capacity:
            self._weight -= self._weigh(self._kept.pop(next(iter(self._kept))))
        return result
