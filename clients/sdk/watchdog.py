"""Finds another node when the one in use is frozen, or has lost its store.

The socket is given up only for one that works. So a slow link, or a store that every node has
lost, causes no reconnecting.
"""

import asyncio
import contextlib
import itertools
import random
import time
from collections.abc import Awaitable, Callable

from clients.sdk.frames import Frame
from clients.sdk.greeting import FAILURES, Greeted

# In seconds: the silence before a ping, the wait for its answer, and the old socket's last chance.
_QUIET = 1.0
_PATIENCE = 0.5
_GRACE = 0.25
_FIRST_TRY = 0.8
_LONGEST_PAUSE = 3.0


class Watchdog:
    """Watches one socket. `ping` sends a ping on it if the client has any use for an answer.

    `try_another` greets another node, and gets the number of the try.
    """

    def __init__(
        self, ping: Callable[[], bool], try_another: Callable[[int], Awaitable[Greeted]]
    ) -> None:
        self._ping = ping
        self._try_another = try_another
        self._heard_at = time.monotonic()

    def heard(self, frame: Frame) -> None:
        if not frame.get("cut_off") and frame.get("code") != "unavailable":
            self._heard_at = time.monotonic()

    async def replacement(self) -> Greeted:
        """Returns once this socket has failed and another works."""
        while True:
            heard_at = self._heard_at
            await asyncio.sleep(max(_GRACE, heard_at + _QUIET - time.monotonic()))
            if self._heard_at != heard_at:
                continue
            if not self._ping():
                self._heard_at = time.monotonic()
                continue
            await asyncio.sleep(_PATIENCE)
            if found := await self._search(heard_at):
                return found

    async def _search(self, heard_at: float) -> Greeted | None:
        tries = itertools.count()
        while self._heard_at == heard_at:
            number = next(tries)
            with contextlib.suppress(*FAILURES):
                async with asyncio.timeout(_FIRST_TRY * (1 + min(number, 10))):
                    found = await self._try_another(number)
                try:
                    self._ping()
                    await asyncio.sleep(_GRACE)
                except BaseException:
                    found.socket.transport.abort()
                    raise
                if self._heard_at == heard_at:
                    return found
                found.socket.transport.abort()
                break
            self._ping()
            await asyncio.sleep(min(0.1 * number**2, _LONGEST_PAUSE) * random.uniform(0.5, 1))
        return None
