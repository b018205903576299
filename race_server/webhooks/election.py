"""Chooses the one node that sends to a receiver."""

import secrets

from race_server.runtime.leases import Leases
from race_server.support.clock import Clock

# In milliseconds.
_LEASE = 5_000


class Election:
    """Each candidate holds a lease, and the one that has held its lease longest leads.

    It must come first at two renewals in a row, so that nodes which start together see each other.
    """

    def __init__(self, candidates: Leases, clock: Clock) -> None:
        self._candidates = candidates
        self._clock = clock
        self._id = secrets.token_hex(8)
        self._since = self._until = self._wins = 0

    @property
    def leads(self) -> bool:
        return self._wins >= 2 and self._clock() < self._until

    async def renew(self) -> None:
        now = self._clock()
        if now >= self._until:
            self._since, self._wins = now, 0
        await self._candidates.hold({self._id: self._since}, now + _LEASE)
        held = await self._candidates.held(now, limit=10_000)
        first = min(held, key=lambda node: (held[node], node), default=None)
        self._wins = self._wins + 1 if first == self._id else 0
        self._until = now + _LEASE
        await self._candidates.release(await self._candidates.lapsed(now))

    async def resign(self) -> None:
        await self._candidates.release([self._id])
