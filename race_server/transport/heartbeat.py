"""Finds websockets whose peer has vanished without closing them."""

from collections.abc import Collection

from race_server.support.clock import Clock
from race_server.support.deadlines import Deadlines
from race_server.transport.socket import Socket

# Milliseconds between beats.
PING_PERIOD = 20_000
# Pings go out in groups, some milliseconds apart: thousands of pongs at once would hold up a move.
_GROUP, _GROUP_PAUSE = 200, 80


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
