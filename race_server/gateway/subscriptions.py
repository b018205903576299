"""Tells a connection when a reply that it has subscribed to is out of date.

When one of the reply's sources has changed, the request is answered again for the same caller, and
the two answers are compared. So a push never tells of anything that its receiver may not see.
"""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import islice

import msgspec

from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.protocol.base import Reply
from race_server.protocol.subscriptions import MOST_SUBSCRIPTIONS, Outdated
from race_server.runtime.runtime import Runtime
from race_server.runtime.sources import Source, noting_sources, versions_of
from race_server.store import StoreError
from race_server.support.pacing import gather_in_turns

Read = Callable[[], Awaitable[Reply | Refusal]]

# Seconds between rounds, and the requests that one round answers again. The rest wait their turn.
ROUND_SECONDS = 0.5
_READS_A_ROUND = 100


class _Subscription:
    def __init__(self, caller: Caller, number: int, read: Read) -> None:
        self.caller, self.number, self.read = caller, number, read
        self.player = caller.player
        self.sources: set[Source] = set()
        self.digest = 0
        self.has_ended = False


class Subscriptions:
    """All of a node's. While it has none, nothing runs and the store is asked nothing."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._by_source: dict[Source, set[_Subscription]] = {}
        self._versions: dict[Source, object] = {}
        # Those to answer again, the longest waiting first.
        self._due: dict[_Subscription, None] = {}
        self._is_running = False

    async def answer(self, caller: Caller, number: int, read: Read) -> Reply | Refusal:
        """Gives the answer of `read`, and subscribes the caller to it, even if it is a refusal."""
        caller.end_subscription(number)
        if len(caller.subscriptions) >= MOST_SUBSCRIPTIONS:
            return Refusal(
                "limit",
                "too_many_subscriptions",
                "one connection can subscribe to {most} replies at most",
                most=MOST_SUBSCRIPTIONS,
            )
        subscription = _Subscription(caller, number, read)
        subscription.has_ended = caller.gone
        caller.subscriptions[number] = lambda: self._end(subscription)
        outcome = await self._read(subscription)
        subscription.digest = _digest(outcome)
        if not self._is_running:
            self._is_running = True
            self._runtime.tasks.start(self._run())
        return outcome

    async def _read(self, subscription: _Subscription) -> Reply | Refusal:
        before = self._versions
        with noting_sources() as sources:
            outcome = await subscription.read()
        if not subscription.has_ended:
            self._set_sources(subscription, sources)
            # A round may have found a change while the request was being answered.
            if _is_passing(outcome) or any(before.get(x) != self._versions.get(x) for x in sources):
                self._due[subscription] = None
        return outcome

    def _set_sources(self, subscription: _Subscription, sources: set[Source]) -> None:
        for source in subscription.sources:
            self._by_source[source].remove(subscription)
            if not self._by_source[source]:
                del self._by_source[source]
        for source in sources:
            self._by_source.setdefault(source, set()).add(subscription)
        subscription.sources = sources

    def _end(self, subscription: _Subscription) -> None:
        subscription.has_ended = True
        self._set_sources(subscription, set())
        self._due.pop(subscription, None)

    async def _run(self) -> None:
        try:
            while self._by_source or self._due:
                await asyncio.sleep(ROUND_SECONDS)
                try:
                    await self._make_round()
                except StoreError as error:
                    self._runtime.store_failed(error)
        finally:
            self._is_running = False

    async def _make_round(self) -> None:
        runtime, before = self._runtime, self._versions
        self._versions = await versions_of(runtime.store, list(self._by_source), runtime.clock())
        for source, subscriptions in self._by_source.items():
            # A source that is new in this round may have changed since it was read.
            if before.get(source) != self._versions.get(source):
                self._due.update(dict.fromkeys(subscriptions))
        await gather_in_turns(self._check, list(islice(self._due, _READS_A_ROUND)))

    async def _check(self, subscription: _Subscription) -> None:
        self._due.pop(subscription, None)
        caller = subscription.caller
        # What one player asked for is never read again as another's.
        if caller.player == subscription.player and not subscription.has_ended:
            outcome = await self._read(subscription)
            if _is_passing(outcome) or _digest(outcome) == subscription.digest:
                return
        if not subscription.has_ended:
            caller.end_subscription(subscription.number)
            caller.push(Outdated(subscription.number))


def _is_passing(outcome: Reply | Refusal) -> bool:
    return isinstance(outcome, Refusal) and outcome.code in ("unavailable", "rate_limited")


def _digest(outcome: Reply | Refusal) -> int:
    """Equal for two answers that differ only in their id and in the server's time."""
    if isinstance(outcome, Refusal):
        return hash(outcome.message)
    fields = msgspec.structs.asdict(outcome) | {"id": 0, "now": 0}
    return hash(msgspec.msgpack.encode([x for x in fields.values() if x is not msgspec.UNSET]))
