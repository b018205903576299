"""Tells which sessions are still connected, and how many watch each aggregate, on all nodes."""

import itertools
import secrets
from collections import Counter
from collections.abc import Callable

import msgpack

from race_server.runtime.aggregate import AnyAggregate
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.store import Store
from race_server.support.clock import Clock

# Milliseconds after its last heartbeat at which a node loses its leases, and at which it counts as
# dead, so that its players are logged as disconnected.
LEASE = 4_000
_LIFE = 8_000
# A node that seems dead may have just started, or be back from an outage of the store a moment
# after this one. So it must also be missing from this many later beats.
_BEATS_OF_GRACE = 2
_BEATS_REMEMBERED = 3_600


class Presence:
    """A session is one connection, and its name starts with its node's.

    A node that dies can't log that its players have gone, so the others tell by its heartbeat.
    """

    def __init__(self, store: Store, clock: Clock) -> None:
        self._clock = clock
        self.node = secrets.token_hex(4)
        self.spectators_here: Counter[str] = Counter()
        self._spectators_elsewhere: Counter[str] = Counter()
        # Called with each code whose number of spectators on other nodes has changed.
        self.spectators_changed: Callable[[str], None] = lambda code: None
        self._alive = {self.node}
        # The nodes that still hold their leases, and how often this one may have lost its own.
        self.lease_holders = {self.node}
        self.times_silent = 0
        self._beat_at = clock()
        self._was_silent = False
        # For each node that seems dead, how many of this node's beats it has missed.
        self._missed: dict[str, int] = {}
        # The running nodes, each with its count of spectators by code.
        self._nodes = ExpiringIndex(store, "nodes")
        self._sessions = itertools.count(1)

    def new_session(self) -> str:
        return f"{self.node}.{next(self._sessions)}"

    def spectators(self, code: str) -> int:
        return self.spectators_here[code] + self._spectators_elsewhere[code]

    async def beat(self) -> None:
        """Tell the other nodes that this one is alive, and learn which of them are."""
        now = self._clock()
        self.spectators_here = +self.spectators_here
        await self._nodes.put({self.node: self.spectators_here}, now + _LIFE)
        rows = await self._nodes.rows(now, limit=10_000)
        self._note_holders({row.member for row in rows if row.score - _LIFE + LEASE > now}, now)
        others = {row.member: msgpack.unpackb(row.value) for row in rows}
        self._alive = {self.node, *others}
        self._missed = {
            node: beats + 1
            for node, beats in self._missed.items()
            if node not in others and beats < _BEATS_REMEMBERED
        }
        others.pop(self.node, None)
        before = self._spectators_elsewhere
        self._spectators_elsewhere = sum(map(Counter, others.values()), Counter())
        for code, _ in before.items() ^ self._spectators_elsewhere.items():
            self.spectators_changed(code)
        await self._nodes.remove_lapsed(now)

    def is_alive(self, aggregate: AnyAggregate, session: str) -> bool:
        node = session.partition(".")[0]
        if node == self.node:
            return session in aggregate.present
        return node in self._alive or self._missed.setdefault(node, 0) < _BEATS_OF_GRACE

    def _note_holders(self, heard: set[str], now: int) -> None:
        is_silent = self._clock() >= self._beat_at + LEASE
        if is_silent and not self._was_silent:
            # After an outage of the store all were silent, so the others get a beat to come back.
            heard |= self.lease_holders
        self.lease_holders = heard | {self.node}
        self.times_silent += is_silent
        self._beat_at, self._was_silent = now, is_silent
