"""Keeps all the aggregates that a node holds in step with the clock and with the store."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from race_server.runtime.aggregate import AggregateServices, AnyAggregate
from race_server.runtime.aggregate_type import AggregateType, Command, Event, State
from race_server.runtime.committer import Committer
from race_server.runtime.follower import Follower
from race_server.runtime.lease_keeper import LeaseKeeper
from race_server.runtime.presence import Presence
from race_server.runtime.registry import Registry
from race_server.runtime.tick import Tick
from race_server.store import Store, StoreError
from race_server.store.archive import ArchiveError
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.support.metrics import Metrics
from race_server.support.pacing import Rotation
from race_server.support.tasks import Tasks

Chore = Callable[[], Awaitable[object]]

CHORE_SECONDS = 1.0
# Milliseconds between log lines about a store that stays away.
_QUIET = 5_000
_HEADS_A_SECOND = 100


class Runtime:
    """Each node has one runtime, and all kinds of aggregate share its tick."""

    def __init__(
        self, store: Store, clock: Clock, metrics: Metrics, tasks: Tasks, presence: Presence
    ) -> None:
        self.store = store
        self.clock = clock
        self.metrics = metrics
        self.presence = presence
        self.tasks = tasks
        self._quiet_until: dict[str, int] = {}
        self.tick = Tick(Committer(store, clock, metrics, tasks), clock, metrics, tasks)
        self._services = AggregateServices(
            store,
            clock,
            tasks,
            self.tick.deadlines,
            self.tick.add,
            self.tick.hurry,
            self._changed,
            self.store_failed,
        )
        self._registries: dict[str, Registry[Any, Any, Any]] = {}
        self._listened_to = store.listen_to_chosen(self._logs_changed)
        self._to_check = Rotation[AnyAggregate](_HEADS_A_SECOND)

    def __iter__(self) -> Iterator[AnyAggregate]:
        return (each for registry in self._registries.values() for each in registry)

    def register(
        self, kind: AggregateType[State, Command, Event]
    ) -> Registry[State, Command, Event]:
        """Runs a kind of aggregate on this node, with its leases."""
        registry = self._registries[kind.log.noun] = Registry(
            kind, self._services, self._listened_to
        )
        keeper = LeaseKeeper(registry, self.store, self.clock, self.presence, self.tasks)
        self.every_second(registry.sweep, *keeper.chores)
        return registry

    def poll(self, log: str, policy: Callable[[], Awaitable[None]]) -> Follower[str]:
        """Follows a log that has no aggregate: the policy runs each second, and when woken."""
        return Follower(lambda _: policy(), self.tasks, self.store_failed, polled=[log])

    def every_second(self, *chores: Chore) -> None:
        """Starts `run_chores` in a task of its own, for as long as the node runs."""
        self.tasks.start(self.run_chores(chores))

    async def run_chores(self, chores: Sequence[Chore]) -> None:
        """Runs the chores in order once a second. A failure is only logged, since they repeat."""
        loop = asyncio.get_running_loop()
        while True:
            next_round = loop.time() + CHORE_SECONDS
            for chore in chores:
                try:
                    await chore()
                except StoreError as error:
                    self.store_failed(error)
                except Exception as error:
                    logger.bug("a chore failed", error)
            await asyncio.sleep(next_round - loop.time())

    async def check_heads(self) -> None:
        """In case a notification was lost without a sign, compare some heads with the store's."""
        held = self._to_check.next_of(x for x in self if x.state is not None and not x.damage)
        if idle := [each for each in held if each.idle]:
            heads = await self.store.heads([each.log for each in idle])
            for aggregate, head in zip(idle, heads, strict=True):
                if head != aggregate.head and aggregate.idle:
                    aggregate.notify()

    def store_failed(self, error: StoreError) -> None:
        if isinstance(error, ArchiveError):
            message, counter = "the archive failed", self.metrics.archive_errors
        else:
            message, counter = "the store failed", self.metrics.store_errors
        counter.inc()
        if (now := self.clock()) >= self._quiet_until.get(message, 0):
            self._quiet_until[message] = now + _QUIET
            logger.warning(message, reason=str(error))

    def _changed(self, aggregate: AnyAggregate, before: object) -> None:
        self._registries[aggregate.kind.log.noun].changed(aggregate, before)

    def _logs_changed(self, names: Sequence[str] | None) -> None:
        for aggregate in self if names is None else map(self._held, names):
            if aggregate:
                aggregate.notify()

    def _held(self, log_name: str) -> AnyAggregate | None:
        noun, _, code = log_name.partition(":")
        registry = self._registries.get(noun)
        return None if registry is None else registry.held(code)
