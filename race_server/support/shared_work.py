"""Does a piece of work once for a crowd that asks for it."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from async_lru import alru_cache

Result = TypeVar("Result")


class SharedWork(Generic[Result]):
    """Keeps the results for the last `keep` keys. Work is cancelled once nobody waits for it.

    With `keep=0` no result is out of date, since all who ask during a run share the next run.
    A failure reaches all who share the run, and is not kept.
    """

    def __init__(self, keep: int = 0) -> None:
        run = _run if keep else self._run_next
        self._cached = alru_cache(maxsize=keep or None, key=lambda key, work: key)(run)
        self._turns: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def get(self, key: Hashable, work: Callable[[], Awaitable[Result]]) -> Result:
        result: Result = await self._cached(key, work)
        return result

    async def _run_next(self, key: Hashable, work: Callable[[], Awaitable[Result]]) -> Result:
        async with self._turns.setdefault(key, asyncio.Lock()):
            self._cached.cache_invalidate(key, work)
            return await work()


async def _run(key: Hashable, work: Callable[[], Awaitable[Result]]) -> Result:
    return await work()
