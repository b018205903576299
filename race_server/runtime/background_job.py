"""Work that a node repeats in the background, and that a request can wait for."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable

Work = Callable[[], Awaitable[None]]
# Runs work, and logs a failure instead of raising it.
Attempt = Callable[[Work], Awaitable[None]]

# How soon a pass that failed is tried again, and what another node left undone is noticed.
_POLL_SECONDS = 1.0


class BackgroundJob:
    """Runs `work` when woken and at least once a second, one pass at a time."""

    def __init__(self, work: Work, attempt: Attempt) -> None:
        self._work = work
        self._attempt = attempt
        self._woken = asyncio.Event()
        self._next_pass = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def wait_for_pass(self) -> None:
        """Returns once a pass that began after this call has ended, whether or not it failed."""
        self.wake()
        await self._next_pass.wait()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            this_pass, self._next_pass = self._next_pass, asyncio.Event()
            await self._attempt(self._work)
            this_pass.set()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await self._woken.wait()
