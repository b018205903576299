"""The base of `Seat` and `Spectator`: a match that gets updates."""

from clients.sdk.errors import Refused
from clients.sdk.match import Match, MatchClient
from clients.sdk.subscription import Callbacks, Subscription
from race_server.protocol import Push, pushes


class LiveMatch(Match):
    """A match that the server keeps up to date, once the client has opened its `subscription`."""

    def __init__(self, client: MatchClient, code: str, subscription: Subscription) -> None:
        super().__init__(client, code)
        self._subscription = subscription
        self._subscription.callbacks = Callbacks(self._load, self._apply, self._stop)
        self._changes = self._subscription.changes

    @property
    def live(self) -> bool:
        """Whether updates are coming: false while reconnecting or resuming, and once closed."""
        return self._subscription.entered

    @property
    def closed(self) -> Refused | None:
        """Why updates have stopped, if they have.

        Its code is `replaced`, `removed` or `left`, or that of the refusal to let this player in.
        """
        return self._subscription.closed

    def _apply(self, push: Push) -> None:
        super()._apply(push)
        if isinstance(push, pushes.Removed):
            why = "the host has removed you from this race"
            if self.tournament:  # they may have withdrawn on another device
                why = "you are no longer in this tournament"
            self._subscription.close(Refused("removed", why))

    def _stop(self) -> None:
        """Called when the updates stop for good, or the seat is taken over."""
