"""When entrants were last cut off from this node, and how long they may need to come back."""

from engine.race.settings import MINUTE_MS
from race_server.support.clock import Clock

# Milliseconds that players need to reconnect, once a server is back.
RECONNECTING = 10_000
# At a tunnel's new address, they have to be sent the link and be recognised first.
FINDING_NEW_ADDRESS = 10 * MINUTE_MS


class Interruption:
    """It `ended_at` the node's start, or at the last change of its tunnel's address."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._address: str | None = None
        self.ended_at = clock()
        self.has_new_address = False

    @property
    def time_to_return(self) -> int:
        return FINDING_NEW_ADDRESS if self.has_new_address else RECONNECTING

    @property
    def all_back_by(self) -> int:
        return self.ended_at + self.time_to_return

    def note_tunnel(self, address: str | None) -> None:
        """`address` is None while the tunnel is down."""
        now = self._clock()
        # Each new time is written to the logs of waiting rounds, so it moves once a minute.
        if address != self._address or (address is None and now >= self.ended_at + MINUTE_MS):
            self.ended_at = now
        self._address, self.has_new_address = address, True
