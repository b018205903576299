"""Spreads long work, and the work for a crowd, over turns of the event loop so that moves pass."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from contextlib import AbstractContextManager, ExitStack
from itertools import islice
from typing import TypeVar
from weakref import WeakKeyDictionary

# Seconds of one turn of the loop after which such work waits for the next.
SLICE = 0.004
_WOKEN_AT_ONCE = 32
# Fewer than a node has connections to Redis, so that the append of a move waits behind no crowd.
ADMITTED = 24
# Seconds after which a request that is still waiting for something makes room for another.
_PLACE_KEPT = 0.5
_BACKGROUND_AT_ONCE = 16

Place = AbstractContextManager[object]
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class _Pacer:
    def __init__(self) -> None:
        self.places = ADMITTED
        self._outside: deque[Callable[[Place], None]] = deque()
        self._slice_ends_at: float | None = None
        self._queue: dict[asyncio.Event, None] = {}
        self._calls: deque[Callable[[], None]] = deque()

    def admit(self, start: Callable[[Place], None]) -> None:
        if not self.places:
            self._outside.append(start)
            return
        self.places -= 1
        place, loop = ExitStack(), asyncio.get_running_loop()
        place.callback(self._give_place_back)
        place.callback(loop.call_later(_PLACE_KEPT, place.close).cancel)
        start(place)

    def _give_place_back(self) -> None:
        self.places += 1
        if self._outside:
            self.admit(self._outside.popleft())

    def call_in_turn(self, work: Callable[[], None]) -> None:
        if self._has_time() and not self._calls:
            work()
            return
        if not self._calls:
            asyncio.get_running_loop().call_soon(self._make_calls)
        self._calls.append(work)

    def _make_calls(self) -> None:
        until = time.perf_counter() + SLICE
        try:
            while self._calls and time.perf_counter() < until:
                self._calls.popleft()()
        finally:
            if self._calls:
                asyncio.get_running_loop().call_soon(self._make_calls)

    def is_free(self) -> bool:
        return self._has_time() and not self._queue

    async def take_turn(self) -> None:
        if self.is_free():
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


def call_in_turn(work: Callable[[], None]) -> None:
    """Does short work now, or in a later slice. Thousands can wait, since none needs a task."""
    _pacer().call_in_turn(work)


def is_free() -> bool:
    """Whether `take_turn` would return at once, for a caller that is no coroutine."""
    return _pacer().is_free()


async def in_slices(items: Iterable[Item]) -> AsyncIterator[Item]:
    """For a node's rounds of all that it holds. It has slices of its own, so no crowd delays it.

    Other work runs in between, so `items` should be a copy.
    """
    until = time.perf_counter() + SLICE
    for item in items:
        if time.perf_counter() > until:
            await asyncio.sleep(0)
            until = time.perf_counter() + SLICE
        yield item


async def gather_in_turns(
    work: Callable[[Item], Awaitable[Outcome]], items: Collection[Item]
) -> list[Outcome]:
    """Background work on many items, a few at a time so that it can't swamp the store.

    Every item gets its try, and then the first failure is raised.
    """
    waiting, outcomes, failures = enumerate(items), dict[int, Outcome](), list[Exception]()

    async def work_through() -> None:
        for number, item in waiting:
            try:
                await take_turn()
                outcomes[number] = await work(item)
            except Exception as failure:
                failures.append(failure)

    await asyncio.gather(*(work_through() for _ in range(min(len(items), _BACKGROUND_AT_ONCE))))
    if failures:
        raise failures[0]
    return [outcomes[number] for number in range(len(items))]


def admit(start: Callable[[Place], None]) -> None:
    """Lets a crowd's requests in a few at a time and in order, or they would swamp the store.

    `start` is called with the request's place, which leaving it as a context gives back. Until
    then a request has no task, since 1,000 new ones would hold up a move.
    """
    _pacer().admit(start)


def _pacer() -> _Pacer:
    loop = asyncio.get_running_loop()
    return _PACERS.get(loop) or _PACERS.setdefault(loop, _Pacer())
