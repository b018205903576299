"""When sockets are written to: each once for all that it has waiting, and replies first."""

import asyncio
from collections import deque
from typing import Protocol

# Sockets given their pushes in one turn of the loop. A racer's move waits for one turn at a time,
# not for a whole crowd of spectators.
_PUSHES_A_TURN = 16


class Flushable(Protocol):
    def flush(self) -> None: ...


class Writer:
    def __init__(self) -> None:
        self._urgent: list[Flushable] = []
        self._later: deque[Flushable] = deque()
        self._scheduled = False
        self._call_soon = asyncio.get_running_loop().call_soon

    def add(self, socket: Flushable, urgent: bool) -> None:
        (self._urgent if urgent else self._later).append(socket)
        if not self._scheduled:
            self._scheduled = True
            self._call_soon(self._write)

    def _write(self) -> None:
        sockets, self._urgent = self._urgent, []
        sockets += [self._later.popleft() for _ in range(min(len(self._later), _PUSHES_A_TURN))]
        self._scheduled = bool(self._later)
        if self._scheduled:
            self._call_soon(self._write)
        for socket in sockets:
            socket.flush()
