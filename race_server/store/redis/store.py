"""The `Store` interface over Redis: a log is a stream, an index a sorted set and a hash."""

import asyncio
import math
from collections.abc import AsyncIterator, Sequence
from typing import Any, Self

from race_server.store.base import EMPTY, Append, Conflict, Head, Page, Row, StoreError
from race_server.store.common import (
    FORMAT,
    MISSED_LIMIT,
    TURN_MS,
    OnNotification,
    Outcome,
    damaged,
    heads_after,
    new_mark,
    new_writer_id,
    require_known_format,
)
from race_server.store.redis import durability, scripts
from race_server.store.redis.keys import Keys, name_in
from race_server.store.redis.notifications import Subscriber
from race_server.store.redis.router import Call, Router, raise_if_error
from race_server.store.redis.topology import Topology
from race_server.store.redis.url import parse_url

_CHECK_KEY_TRIES = 100_000


class RedisStore:
    def __init__(self, topology: Topology, keys: Keys, replicas: int) -> None:
        self.description = topology.description
        self._topology = topology
        self._router = Router(topology, replicas)
        self._keys = keys
        self._id = new_writer_id()
        self._listeners: list[asyncio.Task[None]] = []
        self._append_settings = (
            self._id, keys.channel, topology.clustered, replicas > 0, TURN_MS, MISSED_LIMIT,
        )  # fmt: skip

    @classmethod
    async def open(cls, url: str, prefix: str, replicas: int) -> Self:
        if replicas < 0:
            raise StoreError("the number of replicas cannot be negative")
        keys = Keys(prefix)
        topology = Topology(parse_url(url))
        try:
            await topology.discover()
            store = cls(topology, keys, replicas)
            await store._agree_on_format()
        except BaseException:
            await topology.close()
            raise
        return store

    async def warnings(self) -> list[str]:
        return [
            risk
            for endpoint in self._topology.primaries
            for risk in await durability.risks(endpoint, self._keys.channel)
        ]

    async def check(self) -> None:
        unchecked = set(self._topology.primaries)
        calls = []
        for key in map(self._keys.check, range(_CHECK_KEY_TRIES)):
            slot = self._topology.slot(key)
            if (owner := self._topology.owner(slot)) in unchecked:
                unchecked.remove(owner)
                calls.append(Call(slot, ("SET", key, 1, "EX", 10)))
            if not unchecked:
                break
        for reply in await self._router.call_all(calls, write=True):
            raise_if_error(reply)

    async def close(self) -> None:
        for listener in self._listeners:
            listener.cancel()
        await asyncio.gather(*self._listeners, return_exceptions=True)
        await self._topology.close()

    async def append(self, appends: Sequence[Append]) -> list[Outcome]:
        mark = new_mark()
        logs = [append.log for append in appends]
        groups = self._by_slot(logs)
        calls = []
        for slot, places in groups.items():
            keys = self._keys.logs_then_queues([logs[at] for at in places])
            share = [appends[at] for at in places]
            calls.append(Call(slot, scripts.APPEND(keys, share, mark, self._append_settings)))
        replies = await self._router.call_all(calls, write=True)

        outcomes = heads_after(appends, mark)
        for places, reply in zip(groups.values(), replies, strict=True):
            if isinstance(reply, StoreError):
                for at in places:
                    outcomes[at] = reply
                continue
            for index, missed in reply:
                at = places[index]
                page = _page(logs[at], missed)
                outcomes[at] = page if isinstance(page, StoreError) else Conflict(page)
        return outcomes

    async def read(self, log: str, after: Head = EMPTY, limit: int = 500) -> Page | None:
        key = self._keys.log(log)
        page = _page(log, await self._router.call(key, scripts.READ([key], *after, limit)))
        if isinstance(page, StoreError):
            raise page
        return page

    async def heads(self, logs: Sequence[str]) -> list[Head | None]:
        groups = self._by_slot(logs)
        calls = [
            Call(slot, scripts.HEADS([self._keys.log(logs[at]) for at in places]))
            for slot, places in groups.items()
        ]
        heads: list[Head | None] = [None] * len(logs)
        for places, reply in zip(groups.values(), await self._router.call_all(calls), strict=True):
            for at, last_id in zip(places, raise_if_error(reply), strict=True):
                if last_id:
                    heads[at] = Head(*map(int, last_id.split(b"-")))
        return heads

    async def delete_log(self, log: str) -> None:
        keys = self._keys.logs_then_queues([log])
        await self._router.call(keys[0], ("UNLINK", *keys), write=True)

    def log_names(self, prefix: str = "") -> AsyncIterator[str]:
        return self._scan(self._keys.log(f"{prefix}*"))

    def listen(self, notify: OnNotification) -> None:
        listener = Subscriber(self._topology, self._keys.channel, self._id, notify)
        self._listeners.append(asyncio.create_task(listener.run()))

    async def put(self, index: str, rows: Sequence[Row], *, versioned: bool = False) -> None:
        await self._on_index(index, scripts.PUT, rows, versioned, write=True)

    async def remove(self, index: str, members: Sequence[str]) -> None:
        await self._on_index(index, scripts.REMOVE, members, write=True)

    async def get(self, index: str, members: Sequence[str]) -> list[Row | None]:
        found = await self._on_index(index, scripts.GET, members)
        return [_row(*row) if row else None for row in found]

    async def rows(
        self,
        index: str,
        *,
        offset: int = 0,
        limit: int = 100,
        descending: bool = False,
        up_to: float | None = None,
    ) -> list[Row]:
        highest = math.inf if up_to is None else up_to
        found = await self._on_index(index, scripts.ROWS, offset, limit, descending, highest)
        return [_row(*row) for row in found]

    async def rank(self, index: str, member: str) -> int | None:
        key = self._keys.index(index)
        rank: int | None = await self._router.call(key, ("ZRANK", key, member))
        return rank

    async def count(self, index: str) -> int:
        key = self._keys.index(index)
        return int(await self._router.call(key, ("ZCARD", key)))

    async def delete_index(self, index: str) -> None:
        keys = self._keys.index_and_values(index)
        await self._router.call(keys[0], ("UNLINK", *keys), write=True)

    def index_names(self, prefix: str = "") -> AsyncIterator[str]:
        return self._scan(self._keys.index(f"{prefix}*"))

    async def _agree_on_format(self) -> None:
        key = self._keys.format
        found = await self._router.call(key, ("GET", key))
        if found is None:
            await self._router.call(key, ("SET", key, FORMAT, "NX"))
        elif found.isdigit():
            require_known_format(int(found), self.description)
        else:
            raise StoreError(f"the Redis key {key} belongs to another program: use another prefix")

    def _by_slot(self, logs: Sequence[str]) -> dict[int, list[int]]:
        """Places in `logs`, grouped by those that one script call can reach."""
        if not self._topology.clustered:
            return {0: list(range(len(logs)))}
        groups: dict[int, list[int]] = {}
        for at, log in enumerate(logs):
            groups.setdefault(self._topology.slot(self._keys.log(log)), []).append(at)
        return groups

    async def _on_index(
        self, index: str, script: scripts.Script, *arguments: object, write: bool = False
    ) -> Any:
        keys = self._keys.index_and_values(index)
        return await self._router.call(keys[0], script(keys, *arguments), write=write)

    async def _scan(self, pattern: str) -> AsyncIterator[str]:
        seen: set[bytes] = set()  # SCAN may give a key twice
        for endpoint in self._topology.primaries:
            cursor = 0
            while True:
                reply, keys = await endpoint.ask("SCAN", cursor, "MATCH", pattern, "COUNT", 1000)
                for key in set(keys) - seen:
                    seen.add(key)
                    yield name_in(key)
                if not (cursor := int(reply)):
                    break


def _page(log: str, reply: Any) -> Page | StoreError | None:
    """Decode what `page` in the Lua scripts gives."""
    if isinstance(reply, list):
        entries, length, mark, more = reply
        return Page(entries, Head(length, mark), bool(more))
    if reply == b"lost":
        return None
    return damaged(log) if reply == b"damaged" else StoreError(f"Redis refused: {reply}")


def _row(member: bytes, score: bytes, value: bytes) -> Row:
    return Row(member.decode(errors="replace"), float(score), value)
