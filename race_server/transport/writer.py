"""Schedules writes to sockets: one write for all that a socket has waiting, and replies first."""

import asyncio
from collections import deque
from time import perf_counter
from typing import Protocol

# Seconds for pushes in one turn of the loop. A racer's move waits for one turn at a time, not for
# a whole crowd of spectators.
_SLICE = 0.0005
# On a busy node the turns are long, and pushes get this share of the time between them instead.
_SHARE = 0.5


class Flushable(Protocol):
    def flush(self) -> None: ...


class Writer:
    """Flushes urgent sockets on the next turn of the loop, and the others in slices of time."""

    def __init__(self) -> None:
        self._urgent: list[Flushable] = []
        self._later: deque[Flushable] = deque()
        self._scheduled = False
        self._call_soon = asyncio.get_running_loop().call_soon

    def add(self, waiting: Flushable, urgent: bool) -> None:
        (self._urgent if urgent else self._later).append(waiting)
        if not self._scheduled:
            self._scheduled = True
            self._call_soon(self._write, perf_counter())

    def _write(self, asked_at: float) -> None:
        try:
            sockets, self._urgent = self._urgent, []
            for socket in sockets:
                socket.flush()
            now = perf_counter()
            until = now + max(_SLICE, (now - asked_at) * _SHARE)
            while self._later and perf_counter() < until:
                self._later.popleft().flush()
        finally:
            self._scheduled = bool(self._urgent or self._later)
            if self._scheduled:
                self._call_soon(self._write, perf_counter())
