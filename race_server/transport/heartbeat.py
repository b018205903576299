"""Finds websockets whose peer has vanished without closing them."""

from collections.abc import Collection

from race_server.transport.socket import Socket

# Milliseconds between beats.
PING_PERIOD = 20_000
# Thousands of pongs at once would hold up a move.
_PINGS_A_TICK = 200


class Heartbeat:
    """Pings a peer that was silent for one period, and drops it if it is silent for another."""

    def __init__(self) -> None:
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

    def send_pings(self) -> None:
        """Call it on every tick."""
        some, self._to_ping = self._to_ping[:_PINGS_A_TICK], self._to_ping[_PINGS_A_TICK:]
        self._pinged.update(some)
        for socket in some:
            socket.ping()
