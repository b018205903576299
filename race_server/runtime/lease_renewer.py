"""Sees every aggregate through its deadlines with nobody connected, and keeps memory small."""

import asyncio
from collections.abc import Callable, Collection
from typing import Generic

from engine.race import Refusal
from race_server.persistence.event_codec import NeedsUpgrade
from race_server.persistence.leases import Leases
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import Command, Event, State
from race_server.runtime.registry import Registry
from race_server.support.clock import Clock

# In milliseconds.
IDLE = 30_000
_LEASE = 4_000
_LONGEST_SLEEP = 60_000
_DAMAGE_SLEEP = 3_600_000
# A newer node may be running, and should soon get its chance at a log that this one can't read.
_UPGRADE_SLEEP = 5_000


class LeaseRenewer(Generic[State, Command, Event]):
    """Makes sure that some node holds each aggregate that still has work ahead of it.

    Such an aggregate has a lease, from before its first event until `release`. This node renews
    those in `leased`, and takes over any that lapses. One that `is_finished` stays in memory until
    whoever does the work that follows has released it.
    """

    def __init__(
        self,
        registry: Registry[State, Command, Event],
        leases: Leases,
        clock: Clock,
        is_finished: Callable[[State], bool],
    ) -> None:
        self.leased: set[Aggregate[State, Command, Event]] = set()
        self._registry = registry
        self._leases = leases
        self._clock = clock
        self._is_finished = is_finished
        registry.watchers.append(self._changed)

    async def renew(self) -> None:
        codes = (each.code for each in self.leased if not each.damage)
        await self._leases.hold(dict.fromkeys(codes), self._clock() + _LEASE)

    async def take_over_lapsed(self) -> None:
        """Load what no node has renewed, which lets its deadlines pass."""
        await asyncio.gather(*map(self._take_over, await self._leases.lapsed(self._clock())))

    async def release(self, done: Collection[Aggregate[State, Command, Event]]) -> None:
        """A renewal that crosses this only makes some node do the last work once more."""
        self.leased.difference_update(done)
        await self._leases.release([each.code for each in done])

    async def evict_unused(self) -> None:
        """Drop what nobody uses. A lease is then left to lapse at the next deadline."""
        now = self._clock()
        for aggregate in self._registry:
            state = None if aggregate.damage else aggregate.state
            unused = aggregate.idle and not aggregate.observer and not aggregate.present
            if not unused or (state is not None and now < aggregate.used_at + IDLE):
                continue
            if state is None or aggregate not in self.leased:
                self._drop(aggregate)
                continue
            due, latest = aggregate.due, now + _LONGEST_SLEEP
            wake_at = latest if due is None else min(due, latest)
            if not self._is_finished(state) and wake_at >= now + _LEASE:
                self._drop(aggregate)
                await self._leases.hold({aggregate.code: None}, wake_at)

    def _changed(self, aggregate: Aggregate[State, Command, Event]) -> None:
        if aggregate.state is not None and not self._is_finished(aggregate.state):
            self.leased.add(aggregate)

    async def _take_over(self, code: str) -> None:
        aggregate = self._registry.open(code, in_use=False)
        try:
            await aggregate.ask()
        except Refusal as refusal:
            if refusal.code == "not_found":
                await self._leases.release([code])
            elif refusal.code == "damaged":
                sleep = _UPGRADE_SLEEP if isinstance(refusal, NeedsUpgrade) else _DAMAGE_SLEEP
                await self._leases.hold({code: None}, self._clock() + sleep)
        else:
            self.leased.add(aggregate)

    def _drop(self, aggregate: Aggregate[State, Command, Event]) -> None:
        self.leased.discard(aggregate)
        self._registry.drop(aggregate)
