"""The `Store` interface over Redis: a log is a stream, an index a sorted set and a hash."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from typing import Any, Self

from race_server.store.base import (
    EMPTY,
    Append,
    Change,
    ChosenLogs,
    Head,
    Page,
    Row,
    StoreError,
    StoreNotPurged,
    StoreUnsafe,
)
from race_server.store.common import (
    FORMAT,
    OnNotification,
    Outcome,
    new_writer_id,
    require_known_format,
)
from race_server.store.redis import scripts
from race_server.store.redis.durability import PERIOD, Durability
from race_server.store.redis.endpoint import CommandRefused, SlotHalfMoved
from race_server.store.redis.keys import Keys, name_in
from race_server.store.redis.losses import LossWatch
from race_server.store.redis.notifications import (
    AllLogsSubscriber,
    ChosenLogsSubscriber,
    channel_warning,
)
from race_server.store.redis.purging import purge
from race_server.store.redis.router import Call, Router, raise_if_error
from race_server.store.redis.scanning import scan
from race_server.store.redis.streams import Streams
from race_server.store.redis.topology import Topology
from race_server.store.redis.url import parse_url

_CHECK_KEY_TRIES = 100_000
_SHARD_PROBES = 16
# With `appendfsync everysec` one write may meet a sync by luck, but not this many in a row.
_SYNC_PROBES = 3
# Seconds between tries at an index whose two keys are on different sides of a moving slot.
_MIGRATION_PAUSES = (0.02, 0.04, 0.08)


class RedisStore:
    def __init__(
        self, topology: Topology, keys: Keys, replicas: int, allow_data_loss: bool, read_only: bool
    ) -> None:
        self.description = topology.description
        self._topology = topology
        self._losses = LossWatch()
        self._durability = Durability(topology, replicas, allow_data_loss, self._losses.saw)
        self._router = Router(topology, None if read_only else self._durability)
        self._keys = keys
        self._half_moved_index: str | None = None
        self._id = new_writer_id()
        self._streams = Streams(topology, self._router, keys, self._id, self._losses)
        self._tasks: list[asyncio.Task[None]] = []

    @classmethod
    async def open(
        cls, url: str, prefix: str, replicas: int, *, allow_data_loss: bool, read_only: bool
    ) -> Self:
        if replicas < 0:
            raise StoreError("the number of replicas cannot be negative")
        keys = Keys(prefix)
        topology = Topology(parse_url(url))
        try:
            await topology.discover()
            store = cls(topology, keys, replicas, allow_data_loss, read_only)
            if read_only:
                await store._has_known_format()
            else:
                await store._prepare_to_write()
            await store._refuse_hidden_shards()
        except BaseException:
            await topology.close()
            raise
        if not read_only:
            watches = store._watch_primaries, store._durability.inspect_replicas
            store._tasks += [asyncio.create_task(_repeat(watch)) for watch in watches]
        return store

    async def warnings(self) -> list[str]:
        found = [await channel_warning(each, self._keys) for each in self._topology.primaries]
        return list(filter(None, found))

    async def check(self) -> None:
        await self._durability.inspect_primaries()
        for _ in range(_SYNC_PROBES if self._durability.relies_on_waitaof else 1):
            await self._write_to_each_primary()
        if self._half_moved_index:
            await self.get(self._half_moved_index, [])
            self._half_moved_index = None

    async def ping(self) -> None:
        await asyncio.gather(*(each.send([("PING",)]) for each in self._topology.primaries))

    async def time(self) -> int | None:
        (reply,) = await self._topology.owner(0).send([("TIME",)])
        return int(reply[0]) * 1000 + int(reply[1]) // 1000 if isinstance(reply, list) else None

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._topology.close()

    async def append(self, appends: Sequence[Append]) -> list[Outcome]:
        return await self._streams.append(appends)

    async def read(self, log: str, after: Head = EMPTY, limit: int = 500) -> Page | None:
        return await self._streams.read(log, after, limit)

    async def heads(self, logs: Sequence[str]) -> list[Head | None]:
        return await self._streams.heads(logs)

    async def marks(self, log: str, first: int, last: int) -> list[int]:
        return await self._streams.marks(log, first, last)

    async def trim(self, log: str, head: Head) -> bool:
        return await self._streams.trim(log, head)

    async def rewrite(
        self, log: str, head: Head, changes: Sequence[Change], *, keep_marks: bool = False
    ) -> bool:
        return await self._streams.rewrite(log, head, changes, keep_marks)

    async def purge(self) -> None:
        await self._durability.inspect_primaries()
        shards = (purge(x, self._durability.replicas_of(x)) for x in self._topology.primaries)
        if problems := [line for lines in await asyncio.gather(*shards) for line in lines]:
            raise StoreNotPurged(
                f"run BGREWRITEAOF and BGSAVE yourself, since {'; '.join(problems)}"
            )

    async def delete_log(self, log: str) -> None:
        await self._streams.delete(log)

    def log_names(self, prefix: str = "", *, trimmed: bool = True) -> AsyncIterator[str]:
        return self._scan(self._keys.log(f"{prefix}*"), *(() if trimmed else ("TYPE", "stream")))

    def listen(self, notify: OnNotification) -> None:
        listener = AllLogsSubscriber(self._topology, self._keys, self._id, notify)
        self._tasks.append(asyncio.create_task(listener.run()))

    def listen_to_chosen(self, notify: OnNotification) -> ChosenLogs:
        listener = ChosenLogsSubscriber(self._topology, self._keys, self._id, notify)
        self._tasks.append(asyncio.create_task(listener.run()))
        return listener

    async def put(
        self,
        index: str,
        rows: Sequence[Row],
        *,
        versioned: bool = False,
        even_if_full: bool = False,
    ) -> None:
        script = scripts.PUT_EVEN_IF_FULL if even_if_full else scripts.PUT
        await self._on_index(index, script, rows, versioned, write=True)

    async def put_each(self, rows: Mapping[str, Sequence[Row]], *, versioned: bool = False) -> None:
        each = list(rows.items())
        # One pipeline keeps its order, but a cluster's servers run theirs side by side.
        for part in (each[:-1], each[-1:]) if self._topology.clustered else (each,):
            await self._on_indexes(dict(part), scripts.PUT, versioned, write=True)

    async def claim(
        self, index: str, rows: Sequence[Row], *, up_to: float, holder: bytes | None = None
    ) -> list[str]:
        written = await self._on_index(
            index, scripts.CLAIM, rows, up_to, holder or False, write=True
        )
        return [member.decode() for member in written]

    async def remove(self, index: str, members: Sequence[str]) -> None:
        await self._on_index(index, scripts.REMOVE, members, write=True)

    async def get(self, index: str, members: Sequence[str]) -> list[Row | None]:
        found = await self._on_index(index, scripts.GET, members)
        return [_row(*row) if row else None for row in found]

    async def get_each(self, members: Mapping[str, Sequence[str]]) -> list[list[Row | None]]:
        replies = await self._on_indexes(members, scripts.GET)
        return [[_row(*row) if row else None for row in found] for found in replies]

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

    async def _prepare_to_write(self) -> None:
        durability = self._durability
        # A cluster serves its other shards while one is down. That one is inspected on its return.
        with contextlib.suppress(StoreError):
            await durability.inspect_primaries()
        await durability.inspect_replicas()
        if risk := next(filter(None, map(durability.risk, self._topology.primaries)), None):
            raise risk
        if not await self._has_known_format():
            await self._router.call(self._keys.format, ("SET", self._keys.format, FORMAT, "NX"))
        if durability.relies_on_waitaof:
            try:
                await self.check()
            except StoreError as error:
                # A Redis that is full or short of replicas must not keep a node from starting.
                if isinstance(error, StoreUnsafe):
                    raise

    async def _watch_primaries(self) -> None:
        await self._durability.inspect_primaries()
        await self._losses.report(self.heads)

    async def _write_to_each_primary(self) -> None:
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

    async def _has_known_format(self) -> bool:
        """False for a Redis that no server has used."""
        key = self._keys.format
        found = await self._router.call(key, ("GET", key))
        if found is None:
            return False
        if not found.isdigit():
            raise StoreError(f"the Redis key {key} belongs to another program: use another prefix")
        require_known_format(int(found), self.description)
        return True

    async def _refuse_hidden_shards(self) -> None:
        """Behind a proxy that shards, a batch would fail, or land where no read finds it."""
        if self._topology.clustered:
            return
        key = self._keys.format
        pairs = ([self._keys.check(number), key] for number in range(_SHARD_PROBES))
        for reply in await self._router.call_all([Call(0, scripts.PROBE(x)) for x in pairs]):
            # The probe also finds nothing in a Redis that is unused, or has evicted the key.
            if reply is None and not await self._has_known_format():
                return
            if isinstance(reply, CommandRefused):
                # Raises unless it was the second key that was refused.
                await self._router.call(key, scripts.PROBE([key, key]))
            if reply is None or isinstance(reply, CommandRefused):
                raise StoreError(
                    f"{self.description} is sharded behind a proxy, where a script can't reach "
                    "several keys: use a database of one shard, or turn on its Cluster API"
                )
            raise_if_error(reply)

    async def _on_index(
        self, index: str, script: scripts.Script, *arguments: object, write: bool = False
    ) -> Any:
        keys = self._keys.index_and_values(index)
        pauses = list(_MIGRATION_PAUSES)
        while True:
            try:
                return await self._router.call(keys[0], script(keys, *arguments), write=write)
            except SlotHalfMoved:
                if not pauses:
                    self._half_moved_index = index
                    raise
                await asyncio.sleep(pauses.pop(0))

    async def _on_indexes(
        self,
        items: Mapping[str, object],
        script: scripts.Script,
        *rest: object,
        write: bool = False,
    ) -> list[Any]:
        """Runs a script on each index with that index's item, in one pipeline for each server."""
        calls = []
        for index, item in items.items():
            keys = self._keys.index_and_values(index)
            calls.append(Call(self._topology.slot(keys[0]), script(keys, item, *rest)))
        replies = await self._router.call_all(calls, write=write)
        return [
            await self._on_index(index, script, item, *rest, write=write)
            if isinstance(reply, SlotHalfMoved)
            else raise_if_error(reply)
            for (index, item), reply in zip(items.items(), replies, strict=True)
        ]

    async def _scan(self, pattern: str, *filters: str) -> AsyncIterator[str]:
        for key in await scan(self._topology, "MATCH", pattern, *filters):
            yield name_in(key)


async def _repeat(watch: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(PERIOD)
        with contextlib.suppress(StoreError):  # calls to the store meet it too, and report it
            await watch()


def _row(member: bytes, score: bytes, value: bytes) -> Row:
    return Row(member.decode(errors="replace"), float(score), value)
