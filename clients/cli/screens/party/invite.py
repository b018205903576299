"""The link that leads to a match, and noticing that a shared server may have a new one."""

import time

from clients.sdk import Link, Match

LONG_OUTAGE_SECONDS = 30
ASK_FOR_LINK = "Still reconnecting. Ask the host if the link has changed."


def invite_of(match: Match) -> Link:
    """The link that lasts longest, of those that this player may have."""
    if match.origin["kind"] == "series" and match.origin["ref"] and not match.party:
        return match.link._replace(code=match.origin["ref"], kind="series")
    return match.invite


class LinkWatch:
    """A tunnel may come back at a new address, which only its owner learns."""

    def __init__(self, match: Match) -> None:
        self._match, self._server = match, match.link.server
        self._lost_at: float | None = None

    def has_moved(self) -> bool:
        """Whether the server's address has changed since the last call."""
        before, self._server = self._server, self._match.link.server
        return before != self._server

    @property
    def is_public(self) -> bool:
        """While its tunnel is down, a server gives out its own address instead."""
        return self._server.startswith("https:")

    def has_dropped(self) -> bool:
        """Whether the connection was lost since the last call. A store's outage leaves it up."""
        if self._match.client.state == "connected":
            self._lost_at = None
        elif self._lost_at is None:
            self._lost_at = time.monotonic()
            return True
        return False

    @property
    def may_be_dead(self) -> bool:
        if self._lost_at is None or self._match.owner in (None, self._match.client.player):
            return False
        return time.monotonic() - self._lost_at >= LONG_OUTAGE_SECONDS
