"""The events that wait for one receiver, in indexes that any node can add to."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec

from engine.race.settings import DAY, milliseconds
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.store import Row, Store
from race_server.store.base import VERSION_BYTES
from race_server.support import logger
from race_server.support.clock import Clock
from race_server.webhooks.events import WebhookEvent

CAPACITY = 10_000
# An older event is not taken or sent, so one that is done need be remembered for no longer.
_LIFETIME = milliseconds(3 * DAY)
_HIGHEST_VERSION = 256**VERSION_BYTES - 1
_SINCE = "since"
_WAITING = "-waiting"


class Delivery(NamedTuple):
    event: WebhookEvent
    failures: int


class Outbox:
    """Adding an event twice, from any nodes, queues it once.

    A waiting row's score is when to send it, and its version the number of failures.
    """

    def __init__(self, store: Store, clock: Clock, name: str) -> None:
        self.name = name
        self._store = store
        self._clock = clock
        self._waiting = name + _WAITING
        # The ids of the events that are done, and of a receiver that has asked for a pause.
        self._marks = ExpiringIndex(store, f"{name}-marks")
        self._started_at = clock()
        self._since: float | None = None

    async def since(self) -> float:
        """When a node first ran with this kind of receiver. Nothing earlier is sent."""
        if self._since is None:
            index, at = f"{self.name}-since", self._started_at
            earliest_wins = (_HIGHEST_VERSION - at).to_bytes(VERSION_BYTES)
            await self._store.put(index, [Row(_SINCE, at, earliest_wins)], versioned=True)
            (row,) = await self._store.get(index, [_SINCE])
            self._since = row.score if row else at
        return self._since

    async def add(self, events: Sequence[WebhookEvent]) -> None:
        since = await self.since()
        events = [x for x in events if x.at >= since and not self.has_expired(x)]
        if events:
            ids = [event.id for event in events]
            known = await self._store.get_each({self._waiting: ids, self._marks.name: ids})
            events = [event for event, *rows in zip(events, *known, strict=True) if not any(rows)]
        if not events:
            return
        room = max(0, CAPACITY - await self._store.count(self._waiting))
        if rows := [_row(Delivery(event, 0), event.due) for event in events[:room]]:
            # A row that another node has added since stays as it is: it may have been sent once.
            await self._store.claim(self._waiting, rows, up_to=-math.inf)
        if dropped := len(events) - len(rows):
            logger.warning("a webhook's queue is full", receiver=self.name, dropped=dropped)

    async def next_due(self) -> Delivery | None:
        now = self._clock()
        while rows := await self._store.rows(self._waiting, limit=1, up_to=now):
            (row,) = rows
            # A slow node may have added it again just as it was done, or Redis evicted its value.
            if not row.value or await self._marks.find(row.member, now):
                await self._store.remove(self._waiting, [row.member])
                continue
            return _delivery(row)
        return None

    def has_expired(self, event: WebhookEvent) -> bool:
        return self._clock() >= event.at + _LIFETIME

    async def retry_at(self, delivery: Delivery, moment: int) -> None:
        """Keeps the event as it is stored now, since a scrub may have taken a name out of it."""
        (row,) = await self._store.get(self._waiting, [delivery.event.id])
        if row:
            again = _delivery(row)._replace(failures=delivery.failures)
            await self._store.put(self._waiting, [_row(again, moment)], versioned=True)

    async def mark_done(self, event: WebhookEvent) -> None:
        await self._marks.put({event.id: True}, event.at + _LIFETIME)
        await self._store.remove(self._waiting, [event.id])

    async def pause(self, receiver: str, until: int) -> None:
        await self._marks.put({receiver: True}, until)

    async def is_paused(self, receiver: str) -> bool:
        return bool(await self._marks.find(receiver, self._clock()))

    async def forget_lapsed(self) -> None:
        await self._marks.remove_lapsed(self._clock())


async def edit_waiting(store: Store, edit: Callable[[WebhookEvent], WebhookEvent]) -> None:
    """Change the events that wait for any receiver, as erasing a player must."""
    for index in [name async for name in store.index_names() if name.endswith(_WAITING)]:
        for row in await store.rows(index, limit=2 * CAPACITY):
            event, failures = _delivery(row)
            if (edited := edit(event)) != event:
                changed = _row(Delivery(edited, failures), int(row.score))
                await store.put(index, [changed], versioned=True)


def _delivery(row: Row) -> Delivery:
    event = msgspec.msgpack.decode(row.value[VERSION_BYTES:], type=WebhookEvent)
    return Delivery(event, int.from_bytes(row.value[:VERSION_BYTES]))


def _row(delivery: Delivery, moment: int) -> Row:
    value = delivery.failures.to_bytes(VERSION_BYTES) + msgspec.msgpack.encode(delivery.event)
    return Row(delivery.event.id, moment, value)
