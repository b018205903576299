"""Closes the connections that never say who they are, and those whose peer has vanished.

A connection is unnamed until it is a websocket that has said `hello`, so plain HTTP always is.
"""

from collections.abc import Collection, Iterator
from typing import Protocol

from websockets.frames import CloseCode

from race_server.support.clock import Clock
from race_server.support.deadlines import Deadlines
from race_server.support.limits import Limits
from race_server.transport.socket import Socket

# Milliseconds between beats.
PING_PERIOD = 20_000
# Pings go out in groups, some milliseconds apart: thousands of pongs at once would hold up a move.
_GROUP, _GROUP_PAUSE = 200, 80


class Connection(Protocol):
    """An HTTP connection or a websocket."""

    def close(self, code: int, reason: str) -> None:
        """End it, and tell the peer why where the protocol has a way to."""

    def abort(self) -> None:
        """End it at once, and drop whatever is unsent."""


class Connections:
    """A node's open connections, held to the limits `hello_seconds` and `unnamed_connections`."""

    def __init__(self, limits: Limits, clock: Clock, deadlines: Deadlines) -> None:
        self._limits = limits
        self._clock = clock
        self._deadlines = deadlines
        self._open: set[Connection] = set()
        # When the time of each unnamed connection runs out, the earliest first.
        self._unnamed: dict[Connection, int] = {}

    def __len__(self) -> int:
        return len(self._open)

    def __iter__(self) -> Iterator[Connection]:
        """Goes through a copy, so that connections can be closed on the way."""
        return iter(list(self._open))

    def add(self, connection: Connection) -> None:
        """Give a connection `hello_seconds` from now, whether it is new or known."""
        self._open.add(connection)
        self._unnamed.pop(connection, None)
        due = self._unnamed[connection] = self._clock() + self._limits.hello_seconds * 1000
        self._deadlines.set(due, self._close_overdue)
        if len(self._unnamed) > self._limits.unnamed_connections:
            # The oldest goes, so that a crowd of silent connections keeps no player out.
            self._close_unnamed(next(iter(self._unnamed)), "unnamed_connections")

    def discard(self, connection: Connection) -> None:
        self._open.discard(connection)
        self._unnamed.pop(connection, None)

    def named(self, connection: Connection) -> None:
        """It has said `hello`, and may stay."""
        self._unnamed.pop(connection, None)

    def _close_overdue(self) -> None:
        while self._unnamed:
            connection, due = next(iter(self._unnamed.items()))
            if due > self._clock():
                self._deadlines.set(due, self._close_overdue)
                return
            self._close_unnamed(connection, "hello_seconds")

    def _close_unnamed(self, connection: Connection, limit: str) -> None:
        del self._unnamed[connection]
        connection.close(CloseCode.POLICY_VIOLATION, f"no hello in time (limit {limit})")


class Heartbeat:
    """Pings a peer that was silent for one period, and drops it if it is silent for another."""

    def __init__(self, clock: Clock, deadlines: Deadlines) -> None:
        self._clock = clock
        self._deadlines = deadlines
        self._pinged: set[Socket] = set()
        self._to_ping: list[Socket] = []

    def beat(self, sockets: Collection[Socket]) -> None:
        """Call it once in every `PING_PERIOD`, with all open websockets."""
        silent = {socket for socket in sockets if not socket.heard}
        for socket in sockets:
            socket.heard = False
        for socket in silent & self._pinged:
            socket.abort()
        self._to_ping, self._pinged = list(silent - self._pinged), set()
        self._ping_a_group()

    def _ping_a_group(self) -> None:
        some, self._to_ping = self._to_ping[:_GROUP], self._to_ping[_GROUP:]
        self._pinged.update(some)
        for socket in some:
            socket.ping()
        if self._to_ping:
            self._deadlines.set(self._clock() + _GROUP_PAUSE, self._ping_a_group)
