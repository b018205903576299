"""Finds websockets whose peer has vanished without closing them."""

from collections.abc import Collection

from race_server.transport.socket import Socket

# Milliseconds between beats.
PING_PERIOD = 20_000


class Heartbeat:
    """Pings a peer that was silent for one period, and drops it if it is silent for another."""

    def __init__(self) -> None:
        self._pinged: set[Socket] = set()

    def beat(self, sockets: Collection[Socket]) -> None:
        """Call it once in every `PING_PERIOD`, with all open websockets."""
        silent = {socket for socket in sockets if not socket.heard}
        for socket in sockets:
            socket.heard = False
        for socket in silent:
            if socket in self._pinged:
                socket.abort()
            else:
                socket.ping()
        self._pinged = silent
