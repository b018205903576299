"""Finds the aggregates of one kind by their codes, loading each when it is first asked for."""

from collections.abc import Callable, Iterator
from typing import Generic

from engine.refusal import Refusal
from race_server.runtime.aggregate import Aggregate, Services
from race_server.runtime.aggregate_type import AggregateType, Command, Event, State
from race_server.runtime.event_codec import NeedsUpgrade
from race_server.runtime.presence import Presence
from race_server.store.base import ChosenLogs


class Registry(Generic[State, Command, Event]):
    """`watchers` are called with each aggregate that has been loaded, or has notably changed."""

    def __init__(
        self,
        kind: AggregateType[State, Command, Event],
        services: Services,
        heard: ChosenLogs,
        presence: Presence,
    ) -> None:
        self.kind = kind
        # Of the node that holds these aggregates.
        self.presence = presence
        self.watchers: list[Callable[[Aggregate[State, Command, Event]], None]] = []
        self._held: dict[str, Aggregate[State, Command, Event]] = {}
        self._services = services
        self._heard = heard

    def __iter__(self) -> Iterator[Aggregate[State, Command, Event]]:
        return iter(list(self._held.values()))

    def __len__(self) -> int:
        return len(self._held)

    def open(self, code: str, *, in_use: bool = True) -> Aggregate[State, Command, Event]:
        """The aggregate for a code. Ask it something at once: an idle one may be dropped."""
        aggregate = self._held.get(code)
        if aggregate is None:
            aggregate = self._held[code] = Aggregate(self.kind, code, self._services)
            self._heard.add(aggregate.log)
        if in_use:
            aggregate.used_at = self._services.clock()
        return aggregate

    async def find(self, code: str) -> State | None:
        """The state as it is now, or None if there is no such log."""
        try:
            return await self.open(code).ask()
        except Refusal as refusal:
            if refusal.code == "not_found":
                return None
            raise

    async def find_readable(self, code: str) -> State | None:
        """As `find`, for what must carry on without a log that is damaged."""
        try:
            return await self.find(code)
        except Refusal as refusal:
            if refusal.code == "damaged":
                return None
            raise

    async def find_unless_lost(self, code: str) -> State | None:
        """As `find_readable`, but a newer version's log is refused: a newer node can read it."""
        try:
            return await self.find(code)
        except Refusal as refusal:
            if refusal.code != "damaged" or isinstance(refusal, NeedsUpgrade):
                raise
        return None

    async def find_confirmed(self, code: str) -> State | None:
        """As `find_unless_lost`, but gives what `Aggregate.confirmed` does."""
        while not ((held := self.held(code)) and held.is_confirmed):
            if await self.find_unless_lost(code) is None:
                return None
        return held.state

    def held(self, code: str) -> Aggregate[State, Command, Event] | None:
        """The aggregate, if it is in memory."""
        return self._held.get(code)

    def drop(self, aggregate: Aggregate[State, Command, Event]) -> None:
        del self._held[aggregate.code]
        self._heard.discard(aggregate.log)
