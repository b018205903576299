"""Sees every aggregate through its deadlines with nobody connected, and keeps memory small."""

import asyncio
from collections import deque
from collections.abc import Callable, Collection
from functools import partial
from typing import Generic

from engine.refusal import Refusal
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import Command, Event, State
from race_server.runtime.event_codec import NeedsUpgrade
from race_server.runtime.leases import Leases
from race_server.runtime.node_leases import NodeLeases
from race_server.runtime.presence import LEASE
from race_server.runtime.registry import Registry
from race_server.runtime.rotation import Rotation
from race_server.support.clock import Clock

# In milliseconds.
IDLE = 30_000
# What was taken over stays until the sessions of its dead node can be told to have ended.
_STAY = 8_000
# What nobody uses is looked at each minute, or less often if that would be over 200 a minute.
_SHORTEST_SLEEP, _SLEEP_FOR_EACH, _LONGEST_SLEEP = 60_000, 300, 3_600_000
# A newer node may be running, and should soon get its chance at a log that this one can't read.
_UPGRADE_SLEEP = 5_000
# Between searches for leases whose node this one has never heard of.
_SEARCH = 60_000

_CHECKED_A_SECOND = 25
# More would take every connection to the store, and moves would wait behind them.
_LOADED_AT_ONCE = 8


class LeaseRenewer(Generic[State, Command, Event]):
    """Makes sure that some node holds each aggregate that still has work ahead of it.

    Such an aggregate has a lease, from before its first event until `release`. This node claims
    those in `leased` unless another has, and its heartbeat renews them all. It takes over any that
    lapses, and those of a node that falls silent. One that `is_finished` stays in memory until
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
        self._own = NodeLeases(leases, registry.presence.node)
        self._presence = registry.presence
        self._clock = clock
        self._is_finished = is_finished
        self._to_claim: set[Aggregate[State, Command, Event]] = set()
        # When each is to lapse.
        self._to_give_back: dict[str, int] = {}
        self._without_log: set[str] = set()
        self._taking_over: set[str] = set()
        self._to_load: deque[str] = deque()
        self._loading: set[str] = set()
        # A claim that crossed a release would leave a lease that nobody looks after.
        self._writing = asyncio.Lock()
        self._to_check = Rotation[Aggregate[State, Command, Event]](_CHECKED_A_SECOND)
        self._rows_checked = self._silences = self._search_at = 0
        self._holders: set[str] = set()
        registry.watchers.append(self._changed)

    async def renew(self) -> None:
        """Claim what has changed. A few others are checked in turn, in case a write was lost."""
        async with self._writing:
            if self._silences != self._presence.silences:
                self._silences = self._presence.silences
                self._to_claim |= self.leased
            changed, self._to_claim = self._to_claim & self.leased, set()
            wanted = changed.union(self._to_check.next_of(self.leased))
            try:
                await self._own.claim([each.code for each in wanted if not each.damage])
            except BaseException:
                self._to_claim |= changed
                raise
            codes = await self._own.held_here(self._rows_checked, _CHECKED_A_SECOND)
            is_last_page = len(codes) < _CHECKED_A_SECOND
            self._rows_checked = 0 if is_last_page else self._rows_checked + len(codes)
            for code in codes:
                if not self._is_wanted(code):
                    self._to_give_back.setdefault(code, 0)

    async def take_over_lapsed(self) -> None:
        """Begin to load what no node holds, which lets its deadlines pass.

        It does not wait for that, since ghosts can take long to play out.
        """
        await self._free_dead_nodes()
        async with self._writing:
            for code in set(await self._own.take_lapsed(self._clock())) - self._taking_over:
                self._taking_over.add(code)
                self._to_load.append(code)
        # What is still loading since the last round makes room.
        self._loading.clear()
        self._load_some()

    async def release(self, done: Collection[Aggregate[State, Command, Event]]) -> None:
        """If this fails, the leases lapse, and some node does the last work once more."""
        self.leased.difference_update(done)
        codes = [each.code for each in done]
        try:
            async with self._writing:
                await self._leases.release(codes)
                for code in codes:
                    self._to_give_back.pop(code, None)
        except BaseException:
            self._to_give_back |= dict.fromkeys(codes, 0)
            raise

    async def evict_unused(self) -> None:
        """Drop what nobody uses. A lease is then left to lapse at the next deadline."""
        now, sleepers = self._clock(), dict[str, int]()
        for aggregate in self._registry:
            state = None if aggregate.damage else aggregate.state
            if state is None and aggregate in self.leased:
                # Even if it is in use here: a newer node may be able to read it.
                self.leased.remove(aggregate)
                self._to_give_back.setdefault(aggregate.code, 0)
            unused = aggregate.idle and not aggregate.observer and not aggregate.present
            if not unused or (state is not None and now < aggregate.used_at + IDLE):
                continue
            if state is not None and aggregate in self.leased:
                due, latest = aggregate.due, now + _LONGEST_SLEEP
                wake_at = latest if due is None else min(due, latest)
                if self._is_finished(state) or wake_at < now + LEASE:
                    continue
                sleepers[aggregate.code] = wake_at
            self.leased.discard(aggregate)
            self._registry.drop(aggregate)
        if sleepers:
            self._to_give_back |= sleepers
            latest = now + max(_SHORTEST_SLEEP, _SLEEP_FOR_EACH * await self._leases.count())
            self._to_give_back |= {code: min(at, latest) for code, at in sleepers.items()}
        await self._give_back()

    def _changed(self, aggregate: Aggregate[State, Command, Event]) -> None:
        if aggregate.state is not None and not self._is_finished(aggregate.state):
            self.leased.add(aggregate)
            self._to_claim.add(aggregate)

    async def _free_dead_nodes(self) -> None:
        if (now := self._clock()) >= self._search_at:
            self._holders.update([node async for node in self._own.holders()])
            self._search_at = now + _SEARCH
        self._holders |= self._presence.holding
        for node in self._holders - self._presence.holding:
            await self._own.free(node)
            self._holders.discard(node)

    def _load_some(self) -> None:
        while self._to_load and len(self._loading) < _LOADED_AT_ONCE:
            aggregate = self._registry.open(self._to_load.popleft(), in_use=False)
            self._loading.add(aggregate.code)
            aggregate.submit((), partial(self._taken_over, aggregate))

    def _taken_over(
        self, aggregate: Aggregate[State, Command, Event], _: object, refusal: Refusal | None
    ) -> None:
        code, now = aggregate.code, self._clock()
        self._taking_over.remove(code)
        self._loading.discard(code)
        asyncio.get_running_loop().call_soon(self._load_some)
        if refusal is None:
            self.leased.add(aggregate)
            aggregate.used_at = max(aggregate.used_at, now + _STAY - IDLE)
        elif refusal.code == "not_found":
            self._without_log.add(code)
        elif refusal.code == "damaged":
            sleep = _UPGRADE_SLEEP if isinstance(refusal, NeedsUpgrade) else _LONGEST_SLEEP
            self._to_give_back[code] = now + sleep
        else:
            self._to_give_back[code] = 0

    async def _give_back(self) -> None:
        async with self._writing:
            void, self._without_log = self._without_log, set()
            times = self._to_give_back.copy()
            unwanted = {code: at for code, at in times.items() if not self._is_wanted(code)}
            await self._own.set_unless_held_elsewhere(unwanted)
            self._to_give_back = dict(self._to_give_back.items() - times.items())
            await self._leases.release([code for code in void if not self._is_wanted(code)])

    def _is_wanted(self, code: str) -> bool:
        return code in self._taking_over or self._registry.held(code) in self.leased
