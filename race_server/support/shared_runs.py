"""Lets a crowd that asks for the same thing share the work, with no answer out of date."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

Result = TypeVar("Result")


class _Runs(Generic[Result]):
    """Runs are numbered from 1. `result` is that of the run `done`."""

    result: Result

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.begun = self.done = 0


class SharedRuns(Generic[Result]):
    """One run at a time for each key. All who ask during one share the next. Nothing is kept."""

    def __init__(self) -> None:
        self._by_key: WeakValueDictionary[Hashable, _Runs[Result]] = WeakValueDictionary()

    async def get(self, key: Hashable, run: Callable[[], Awaitable[Result]]) -> Result:
        """The result of a run that began after this call. A failure reaches only its own caller."""
        runs = self._by_key.setdefault(key, _Runs())
        begun_before = runs.begun
        async with runs.turn:
            if runs.done <= begun_before:
                runs.begun += 1
                runs.result, runs.done = await run(), runs.begun
            return runs.result
