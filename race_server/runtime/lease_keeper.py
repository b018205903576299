"""Makes sure that some node runs each aggregate with work ahead, even if nobody is connected."""

import asyncio
import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import msgpack

from engine.refusal import Refusal
from race_server.runtime.aggregate import AnyAggregate
from race_server.runtime.event_log import NeedsUpgrade
from race_server.runtime.presence import LEASE, Presence
from race_server.runtime.registry import LOAD_PATIENCE, LOADED_AT_ONCE, Registry
from race_server.store import Row, Store
from race_server.support.clock import Clock
from race_server.support.pacing import Rotation, take_turn
from race_server.support.tasks import Tasks

# The score of a lease that a node holds is this plus the node's number. That is later than any
# time, so the lease needs no renewing, and each node's leases lie side by side in the index.
_HELD = 10**15

# Milliseconds for which an aggregate that nobody uses stays in memory.
IDLE = 30_000
# An aggregate that was taken over stays until its dead node's sessions are known to have ended.
_KEPT_AFTER_TAKEOVER = 8_000
# An aggregate that leaves memory with work ahead is asleep: its lease lapses when a node is to load
# it again. That is in a minute, or later if over 200 would be loaded in a minute.
_SHORTEST_SLEEP, _SLEEP_FOR_EACH, _LONGEST_SLEEP = 60_000, 300, 3_600_000
# A newer node may be running, and should soon get its chance at a log that this one can't read.
_UPGRADE_SLEEP = 5_000
# Milliseconds between searches for the leases of nodes that this one has never heard of.
_SEARCH_EVERY = 60_000

_CHECKED_A_SECOND = 25
_PAGE = 500


class LeaseKeeper:
    """Keeps one kind's leases in step with its registry. Its `chores` run in order, each second.

    An aggregate has a lease from before its first event until it is settled and its followers have
    finished with it. So if a node dies, the one that takes the lease over finishes their work.
    """

    def __init__(
        self,
        registry: Registry[Any, Any, Any],
        store: Store,
        clock: Clock,
        presence: Presence,
        tasks: Tasks,
    ) -> None:
        self.chores = self.claim_changed, self.take_over_lapsed, self.release_and_drop
        self._registry = registry
        self._index = registry.kind.leases
        self._store = store
        self._clock = clock
        self._presence = presence
        self._tasks = tasks
        self._own_score = _score_of(presence.node)
        self._holder: bytes = msgpack.packb(presence.node)
        self._to_load: list[str] = []
        self._taking_over: set[str] = set()
        self._without_log: set[AnyAggregate] = set()
        self._holders: set[str] = set()
        self._to_check = Rotation[AnyAggregate](_CHECKED_A_SECOND)
        self._rows_checked = self._times_silent = self._search_at = 0

    async def claim_changed(self) -> None:
        """Claims the leases of the aggregates that have changed here, unless another node has them.

        A few others are checked in turn, since a failover can lose a write or bring one back.
        """
        registry = self._registry
        if self._times_silent != self._presence.times_silent:
            # The others may have taken this node for dead.
            self._times_silent = self._presence.times_silent
            registry.to_claim |= registry.leased
        changed, registry.to_claim = registry.to_claim & registry.leased, set()
        wanted = changed.union(self._to_check.next_of(registry.leased))
        try:
            await self._write({each.code: self._own_score for each in wanted})
        except BaseException:
            registry.to_claim |= changed
            raise
        rows = await self._rows_at(self._own_score, self._rows_checked, _CHECKED_A_SECOND)
        is_last_page = len(rows) < _CHECKED_A_SECOND
        self._rows_checked = 0 if is_last_page else self._rows_checked + len(rows)
        await self._write({row.member: 0 for row in rows if not self._looks_after(row.member)})

    async def take_over_lapsed(self) -> None:
        """Claims a page of lapsed leases, and loads their aggregates so that deadlines run."""
        await self._free_leases_of_dead_nodes()
        now = self._clock()
        if lapsed := await self._store.rows(self._index, limit=_PAGE, up_to=now):
            rows = [Row(row.member, self._own_score, self._holder) for row in lapsed]
            won = await self._store.claim(self._index, rows, up_to=now)
            is_loading = bool(self._to_load)
            self._to_load += [code for code in won if code not in self._taking_over]
            self._taking_over.update(won)
            if not is_loading:
                self._tasks.start(self._load_taken())

    async def release_and_drop(self) -> None:
        """Releases the leases of settled aggregates, and drops unused ones from memory.

        An aggregate that is dropped with work ahead keeps a lease that lapses by its next deadline.
        """
        registry, now = self._registry, self._clock()
        settled: dict[AnyAggregate, object] = {}
        asleep: dict[AnyAggregate, int] = {}
        for aggregate in registry:
            await take_turn()
            if aggregate not in registry.leased:
                self._drop_if_unused(aggregate)
            elif self._is_finished_with(aggregate):
                settled[aggregate] = aggregate.state
            elif (wake_at := self._wake_time(aggregate, now)) is not None:
                asleep[aggregate] = wake_at
        # Whichever of these still needs its lease afterwards, it is claimed again.
        registry.to_claim.update(settled, asleep)
        if settled:
            await self._store.remove(self._index, [each.code for each in settled])
            registry.leased -= {each for each, state in settled.items() if each.state is state}
        self._without_log &= registry.leased
        if asleep:
            await self._put_to_sleep(asleep, now)

    def _is_finished_with(self, aggregate: AnyAggregate) -> bool:
        if aggregate.state is None:
            return aggregate in self._without_log
        if aggregate.damage or not aggregate.kind.is_settled(aggregate.state):
            return False
        if not aggregate.is_confirmed and aggregate.idle:
            # An empty append confirms the state, so that a later pass can release the lease.
            aggregate.submit(())
        return aggregate.is_confirmed and not self._registry.has_follower_behind(aggregate)

    def _wake_time(self, aggregate: AnyAggregate, now: int) -> int | None:
        """When the aggregate's lease is to lapse, or None if this node should keep it."""
        if aggregate.damage:
            is_newer = isinstance(aggregate.damage, NeedsUpgrade)
            return now + (_UPGRADE_SLEEP if is_newer else _LONGEST_SLEEP)
        if aggregate.state is None:
            return 0
        if not self._is_unused(aggregate) or aggregate.kind.is_settled(aggregate.state):
            return None
        due = now + _LONGEST_SLEEP if aggregate.due is None else aggregate.due
        return due if due >= now + LEASE else None

    async def _put_to_sleep(self, wake_times: Mapping[AnyAggregate, int], now: int) -> None:
        states = {each: each.state for each in wake_times}
        sleep = max(_SHORTEST_SLEEP, _SLEEP_FOR_EACH * await self._store.count(self._index))
        latest = now + min(sleep, _LONGEST_SLEEP)
        await self._write(
            {each.code: at if each.damage else min(at, latest) for each, at in wake_times.items()}
        )
        for aggregate, state in states.items():
            if aggregate.state is state and self._wake_time(aggregate, now) is not None:
                self._registry.leased.discard(aggregate)
                self._drop_if_unused(aggregate)

    def _drop_if_unused(self, aggregate: AnyAggregate) -> None:
        if self._is_unused(aggregate) and aggregate.code not in self._taking_over:
            self._registry.drop(aggregate)

    def _is_unused(self, aggregate: AnyAggregate) -> bool:
        if aggregate.observer or aggregate.present or not aggregate.idle:
            return False
        is_readable = aggregate.state is not None and not aggregate.damage
        is_recent = is_readable and self._clock() < aggregate.used_at + IDLE
        return not (is_recent or self._registry.has_follower_behind(aggregate))

    def _looks_after(self, code: str) -> bool:
        return code in self._taking_over or self._registry.held(code) in self._registry.leased

    async def _load_taken(self) -> None:
        """Loads the claimed aggregates a few at a time. A slow one does not hold up the rest."""
        registry = self._registry
        while self._to_load:
            codes = self._to_load[:LOADED_AT_ONCE]
            answers = []
            for aggregate in (registry.open(code, in_use=False) for code in codes):
                answers.append(answer := aggregate.answer_to(()))
                answer.add_done_callback(partial(self._taken_over, aggregate))
            await asyncio.wait(answers, timeout=LOAD_PATIENCE)
            del self._to_load[: len(codes)]

    def _taken_over(self, aggregate: AnyAggregate, answer: asyncio.Future[object]) -> None:
        self._taking_over.remove(aggregate.code)
        aggregate.used_at = max(aggregate.used_at, self._clock() + _KEPT_AFTER_TAKEOVER - IDLE)
        if isinstance(refusal := answer.result(), Refusal) and refusal.code == "not_found":
            self._without_log.add(aggregate)
        self._registry.leased.add(aggregate)
        # The node that had the lease may have died before its followers had finished.
        self._registry.changed(aggregate, None)

    async def _free_leases_of_dead_nodes(self) -> None:
        if (now := self._clock()) >= self._search_at:
            await self._search_for_holders()
            self._search_at = now + _SEARCH_EVERY
        self._holders |= self._presence.lease_holders
        for node in self._holders - self._presence.lease_holders:
            while rows := await self._rows_at(_score_of(node), 0, _PAGE):
                holder = rows[0].value
                lapsed = [row._replace(score=0) for row in rows if row.value == holder]
                await self._store.claim(self._index, lapsed, up_to=-math.inf, holder=holder)
            self._holders.discard(node)

    async def _search_for_holders(self) -> None:
        """Finds each node that holds any lease, with one call to the store for each node."""
        below = math.inf
        while rows := await self._store.rows(self._index, limit=1, descending=True, up_to=below):
            if rows[0].score < _HELD:
                return
            self._holders.add(f"{int(rows[0].score) - _HELD:08x}")
            below = rows[0].score - 1

    async def _rows_at(self, score: int, offset: int, limit: int) -> list[Row]:
        rows = await self._store.rows(
            self._index, offset=offset, limit=limit, descending=True, up_to=score
        )
        return [row for row in rows if row.score == score]

    async def _write(self, scores: Mapping[str, int]) -> None:
        """Sets the scores of those leases that no other node holds."""
        rows = [Row(code, score, self._holder) for code, score in scores.items()]
        for start in range(0, len(rows), _PAGE):
            page = rows[start : start + _PAGE]
            await self._store.claim(self._index, page, up_to=_HELD - 1, holder=self._holder)


def _score_of(node: str) -> int:
    return _HELD + int(node, 16)
