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
_LONGEST_SLICE = 0.006


class Flushable(Protocol):
    def flush(self) -> None: ...


class Writer:
    """Flushes urgent sockets on the next turn of the loop, and all else in slices of time.

    Making pushes has the first half of each slice. It is cheaper than writing, so it runs ahead,
    and a socket whose turn comes gets all that has happened by then in one write.
    """

    def __init__(self) -> None:
        self._urgent: list[Flushable] = []
        self._later: deque[Flushable] = deque()
        self._makers: deque[Flushable] = deque()
        self._scheduled = False
        self._call_soon = asyncio.get_running_loop().call_soon

    def add(self, socket: Flushable, urgent: bool) -> None:
        (self._urgent if urgent else self._later).append(socket)
        if not self._scheduled:
            self._schedule()

    def add_maker(self, queue: Flushable) -> None:
        """Its `flush` makes a few pushes, and hands them to their sockets."""
        self._makers.append(queue)
        if not self._scheduled:
            self._schedule()

    def _schedule(self) -> None:
        self._scheduled = True
        self._call_soon(self._write, perf_counter())

    def _write(self, asked_at: float) -> None:
        try:
            sockets, self._urgent = self._urgent, []
            for socket in sockets:
                socket.flush()
            now = perf_counter()
            share = min(_LONGEST_SLICE, max(_SLICE, (now - asked_at) * _SHARE))
            _flush(self._makers, now + share / 2)
            _flush(self._later, now + share)
        finally:
            self._scheduled = False
            if self._urgent or self._later or self._makers:
                self._schedule()


def _flush(waiting: deque[Flushable], until: float) -> None:
    """At least one, so that neither kind can starve the other."""
    while waiting:
        waiting.popleft().flush()
        if perf_counter() >= until:
            break
