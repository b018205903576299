"""Runs the work that follows from a change to a log, such as recording a result."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Generic, TypeVar

from engine.refusal import Refusal
from race_server.store import StoreError
from race_server.support import logger
from race_server.support.tasks import Tasks

Log = TypeVar("Log")

# Seconds until a policy that failed is tried again, and between polls.
POLL_SECONDS = 1.0
# Seconds of rest after a pass, unless a request is waiting, so that on a busy node many changes
# share the next pass and its calls to the store.
_REST_SECONDS = 0.03
# Seconds for which a request waits for a follower, before it goes on with what there is.
WAIT_SECONDS = 2.0


class Follower(Generic[Log]):
    """Calls a policy with the logs that have changed since its last pass, one pass at a time.

    The policy can return the logs that it could not finish with. Those are tried again, as all are
    if it raises, so it must be safe to repeat. `polled` logs count as changed once a second.
    """

    def __init__(
        self,
        policy: Callable[[list[Log]], Awaitable[Iterable[Log] | None]],
        tasks: Tasks,
        store_failed: Callable[[StoreError], None],
        polled: Sequence[Log] = (),
    ) -> None:
        self._policy = policy
        self._store_failed = store_failed
        self._polled = dict.fromkeys(polled)
        # Dictionaries serve as sets that keep their order.
        self._waiting: dict[Log, None] = {}
        self._in_pass: dict[Log, None] = {}
        self._woken, self._awaited = asyncio.Event(), asyncio.Event()
        self._this_pass, self._next_pass = asyncio.Event(), asyncio.Event()
        tasks.start(self._run())

    def wake(self, log: Log) -> None:
        self._waiting[log] = None
        self._woken.set()

    def is_behind(self, log: Log) -> bool:
        """Whether the policy has yet to finish with the log's latest change."""
        return log in self._waiting or log in self._in_pass

    async def catch_up(self, seconds: float | None = WAIT_SECONDS) -> None:
        """Waits until the policy has run for every change so far, but for `seconds` at most."""
        if self._waiting or self._in_pass:
            if self._waiting:
                self._woken.set()
                self._awaited.set()
            await _wait(self._next_pass if self._waiting else self._this_pass, seconds)

    def report(self, error: Exception) -> None:
        """Logs a failure of the policy. A refusal's cause has been logged by its aggregate."""
        if isinstance(error, StoreError):
            self._store_failed(error)
        elif not isinstance(error, Refusal):
            logger.bug("a follower failed", error)

    async def _run(self) -> None:
        while True:
            self._woken.clear()
            self._awaited.clear()
            if logs := self._waiting | self._polled:
                await self._make_pass(logs)
                await _wait(self._awaited, _REST_SECONDS)
            await _wait(self._woken, POLL_SECONDS if self._waiting or self._polled else None)

    async def _make_pass(self, logs: dict[Log, None]) -> None:
        self._in_pass, self._waiting = logs, {}
        self._this_pass, self._next_pass = self._next_pass, asyncio.Event()
        try:
            unfinished = await self._policy(list(logs))
        except Exception as error:
            self.report(error)
            unfinished = logs
        self._waiting = dict.fromkeys(unfinished or ()) | self._waiting
        self._in_pass = {}
        self._this_pass.set()


async def _wait(event: asyncio.Event, seconds: float | None) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
