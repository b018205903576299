"""The one queue for long work, such as loading a log or answering a crowd.

The tasks in the queue share a short slice of each turn of the event loop, so moves pass in between.
"""

import asyncio
import types
from collections import deque
from collections.abc import (
    Awaitable,
    Callable,
    Collection,
    Coroutine,
    Generator,
    Iterable,
    Iterator,
)
from functools import partial
from itertools import islice
from time import perf_counter
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from race_server.support import logger
from race_server.support.tasks import Tasks

# In seconds. Between these bounds a slice lasts as long as the loop's other work just did, so that
# long work neither delays the moves of a quiet node nor starves on a busy one.
SHORTEST_SLICE, LONGEST_SLICE = 0.001, 0.004
_WOKEN_AT_ONCE = 32
_GATHERED_AT_ONCE = 16

Outcome = TypeVar("Outcome")

Item = TypeVar("Item")


class _Queue:
    """The tasks of one event loop that wait for a slice, in the order in which they came."""

    def __init__(self) -> None:
        self._waiting: dict[object, asyncio.Event] = {}
        # The task whose turn it is. It may go on until the slice is used up.
        self._running: object = None
        self._slice_is_open = False
        self._slice_ends_at = 0.0

    def is_free(self) -> bool:
        return not self._waiting and self._has_time()

    async def take_turn(self) -> None:
        task = asyncio.current_task()
        # A task is already in the queue when `paced` resumes it inside its own `take_turn`.
        if task in self._waiting or self.is_free() or (task is self._running and self._has_time()):
            return
        woken = self._waiting[task] = asyncio.Event()
        try:
            while await woken.wait() and not self._has_time():
                woken.clear()
            self._running = task
        finally:
            del self._waiting[task]
            # A cancelled task must also leave a slice open, since its end wakes the others.
            self._has_time()

    def _has_time(self) -> bool:
        """The first call in a turn of the loop opens that turn's slice."""
        now = perf_counter()
        if not self._slice_is_open:
            length = min(LONGEST_SLICE, max(SHORTEST_SLICE, now - self._slice_ends_at))
            self._slice_is_open, self._slice_ends_at = True, now + length
            asyncio.get_running_loop().call_soon(self._close_slice)
        return now <= self._slice_ends_at

    def _close_slice(self) -> None:
        self._slice_is_open, self._running = False, None
        for woken in islice(self._waiting.values(), _WOKEN_AT_ONCE):
            woken.set()


_QUEUES: WeakKeyDictionary[asyncio.AbstractEventLoop, _Queue] = WeakKeyDictionary()


def _queue() -> _Queue:
    loop = asyncio.get_running_loop()
    return _QUEUES.get(loop) or _QUEUES.setdefault(loop, _Queue())


def take_turn() -> Coroutine[Any, Any, None]:
    """Await it before each step of a long loop. It waits only if the slice is used up or taken."""
    return _queue().take_turn()


def is_free() -> bool:
    """Whether long work could start at once, for a caller that can't await `take_turn`."""
    return _queue().is_free()


async def paced(work: Callable[[], Awaitable[Outcome]]) -> Outcome:
    """Run `work` as long work: it takes a turn at its start, and again after each of its waits.

    One reply from the store can wake many tasks at once, and each goes on to build its own reply.
    """
    await take_turn()
    return await _resumed_in_turns(work().__await__())


@types.coroutine
def _resumed_in_turns(steps: Generator[Any, Any, Outcome]) -> Generator[Any, Any, Outcome]:
    """Does what `await` does, with a `take_turn` between each wait and the step that follows it."""
    resume: Callable[[], object] = steps.__next__
    try:
        while True:
            try:
                awaited = resume()
            except StopIteration as end:
                outcome: Outcome = end.value
                return outcome
            try:
                yield awaited
                yield from take_turn().__await__()
                resume = steps.__next__
            except BaseException as error:
                resume = partial(steps.throw, error)
    finally:
        # Either may hold an exception whose traceback holds this frame: a reference cycle.
        awaited = resume = steps.close


async def gather_in_turns(
    work: Callable[[Item], Awaitable[Outcome]], items: Collection[Item]
) -> list[Outcome]:
    """Do paced work on many items, a few at a time so that it can't swamp the store.

    Every item gets its try, and then the first failure is raised.
    """
    waiting, outcomes, failures = enumerate(items), dict[int, Outcome](), list[Exception]()

    async def work_through() -> None:
        for number, item in waiting:
            try:
                outcomes[number] = await paced(partial(work, item))
            except Exception as failure:
                failures.append(failure)

    await asyncio.gather(*(work_through() for _ in range(min(len(items), _GATHERED_AT_ONCE))))
    if failures:
        raise failures[0]
    return [outcomes[number] for number in range(len(items))]


class Backlog:
    """Jobs that are done in order as long work. Thousands can wait, since they share one task.

    A job is a short function, or an iterator that does one short step for each item that it gives.
    """

    def __init__(self, tasks: Tasks) -> None:
        self._tasks = tasks
        self._jobs: deque[Callable[[], None] | Iterator[None]] = deque()

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def add(self, job: Callable[[], None] | Iterator[None]) -> None:
        self._jobs.append(job)
        if len(self._jobs) == 1:
            self._tasks.start(self._work())

    async def _work(self) -> None:
        while self._jobs:
            await take_turn()
            try:
                if callable(job := self._jobs[0]):
                    job()
                else:
                    for _ in job:
                        await take_turn()
            except Exception as error:
                logger.bug("background work failed", error)
            self._jobs.popleft()


class Rotation(Generic[Item]):
    """Spreads a check of many things over time, so that its cost does not grow with them."""

    def __init__(self, at_once: int) -> None:
        self._at_once = at_once
        self._order: list[Item] = []

    def next_of(self, items: Iterable[Item]) -> list[Item]:
        """Those of `items` that have waited longest. One that is new joins at the back."""
        present = dict.fromkeys(items)
        order = list(dict.fromkeys(each for each in self._order if each in present) | present)
        chosen = order[: self._at_once]
        self._order = order[self._at_once :] + chosen
        return chosen
