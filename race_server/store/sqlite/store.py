"""The `Store` interface over one SQLite file."""

import asyncio
import re
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from race_server.store.base import (
    EMPTY,
    Append,
    Change,
    ChosenLogs,
    Head,
    Page,
    Row,
    StoreDamaged,
    StoreError,
    StoreFull,
)
from race_server.store.common import OnNotification, Outcome, new_writer_id
from race_server.store.sqlite import entries, indexes, names, schema
from race_server.store.sqlite.compaction import Compactor, enable_shrinking
from race_server.store.sqlite.connection import ThreadedConnection
from race_server.store.sqlite.guarded import GuardedConnection
from race_server.store.sqlite.notifications import NotificationPoller
from race_server.store.sqlite.read_only import NoWrites, ReadOnlyConnection
from race_server.support import private_files

T = TypeVar("T")

# Bytes that must be free. A check's one page would fit in a gap that is too small for a move.
_ROOM = 256 * 1024
# Seconds to wait for another process that is converting an older release's file.
_START_PATIENCE = 60


class SqliteStore:
    def __init__(self, path: Path, reads: ThreadedConnection, writes: ThreadedConnection) -> None:
        self.description = f"SQLite file {path}"
        self._path = path
        self._id = new_writer_id()
        # Two connections, so that a read never waits for a commit.
        self._reads = reads
        self._writes = writes
        self._compactor = Compactor(writes)
        self._pollers: list[asyncio.Task[None]] = []

    @classmethod
    async def open(cls, path: Path, *, read_only: bool = False) -> Self:
        if read_only:
            store = cls(path, ReadOnlyConnection(path), NoWrites(path))
            opening: Awaitable[object] = store._reads.run(lambda _: None)
        else:
            writes = GuardedConnection(path)
            store = cls(path, ThreadedConnection(path), writes)
            opening = store._prepare_for_writing(writes)
        try:
            await opening
        except BaseException:
            await store.close()
            raise
        return store

    async def _prepare_for_writing(self, writes: GuardedConnection) -> None:
        path = self._path
        _make_private_file(path)
        await writes.run_bare(partial(schema.use_write_ahead_log, where=str(path)), _START_PATIENCE)
        await writes.run(schema.create, str(path))
        _protect(path)
        await self._empty_if_damaged(schema.COORDINATION_TABLES)
        await writes.confirm_not_overwritten()
        await enable_shrinking(writes)
        await writes.run(schema.confirm_writable)
        await writes.start_guarding()
        self._compactor.shrink_soon()

    async def warnings(self) -> list[str]:
        return []

    async def check(self) -> None:
        await self._writes.run(schema.confirm_writable)
        await asyncio.to_thread(_confirm_room, self._path.parent)

    async def ping(self) -> None:
        """Does nothing: no network lies between a process and the file."""

    async def time(self) -> None:
        return None

    async def close(self) -> None:
        self._compactor.stop()
        for poller in self._pollers:
            poller.cancel()
        await self._reads.close()
        await self._writes.close()

    async def append(self, appends: Sequence[Append]) -> list[Outcome]:
        try:
            return await self._writes.run(entries.append, appends, self._id)
        except StoreDamaged:
            await self._empty_if_damaged(schema.COORDINATION_TABLES)
            return [await self._append_alone(each) for each in appends]
        except StoreError as error:
            checks = [each for each in appends if not each.entries]
            if not (isinstance(error, StoreFull) and 0 < len(checks) < len(appends)):
                return [error] * len(appends)
            # Those that only check a head need no room.
            outcomes = iter(await self.append(checks))
            return [error if each.entries else next(outcomes) for each in appends]

    async def _append_alone(self, append: Append) -> Outcome:
        """SQLite fails a whole transaction that meets damage, so each log gets one of its own."""
        try:
            return (await self._writes.run(entries.append, [append], self._id))[0]
        except StoreError as error:
            return error

    async def read(self, log: str, after: Head = EMPTY, limit: int = 500) -> Page | None:
        return await self._reads.run(entries.read, log, after, limit)

    async def heads(self, logs: Sequence[str]) -> list[Head | None]:
        try:
            return await self._reads.run(entries.heads, logs)
        except StoreDamaged:
            return [None] if len(logs) == 1 else [(await self.heads([log]))[0] for log in logs]

    async def marks(self, log: str, first: int, last: int) -> list[int]:
        return await self._reads.run(entries.marks, log, first, last)

    async def trim(self, log: str, head: Head) -> bool:
        trimmed = await self._writes.run(entries.trim, log, head)
        self._compactor.shrink_soon()
        return trimmed

    async def rewrite(
        self, log: str, head: Head, changes: Sequence[Change], *, keep_marks: bool = False
    ) -> bool:
        return await self._writes.run(entries.rewrite, log, head, changes, keep_marks)

    async def purge(self) -> None:
        await self._compactor.purge()

    async def delete_log(self, log: str) -> None:
        await self._writes.run(entries.delete, log)
        self._compactor.shrink_soon()

    async def log_names(self, prefix: str = "", *, trimmed: bool = True) -> AsyncIterator[str]:
        async for page in self._pages_of_names(names.LOGS, prefix):
            for name in page if trimmed else await self._reads.run(entries.with_entries, page):
                yield name

    def listen(self, notify: OnNotification) -> None:
        poller = NotificationPoller(self._reads, self._id)
        self._pollers.append(asyncio.create_task(poller.run(notify)))

    def listen_to_chosen(self, notify: OnNotification) -> ChosenLogs:
        """Listens to all logs, since one query a poll brings all their names anyway."""
        self.listen(notify)
        return set()

    async def put(
        self,
        index: str,
        rows: Sequence[Row],
        *,
        versioned: bool = False,
        even_if_full: bool = False,
    ) -> None:
        await self._on_indexes(self._writes, indexes.put, index, rows, versioned)

    async def put_each(self, rows: Mapping[str, Sequence[Row]], *, versioned: bool = False) -> None:
        await self._on_indexes(self._writes, indexes.put_each, rows, versioned)

    async def claim(
        self, index: str, rows: Sequence[Row], *, up_to: float, holder: bytes | None = None
    ) -> list[str]:
        return await self._on_indexes(self._writes, indexes.claim, index, rows, up_to, holder)

    async def remove(self, index: str, members: Sequence[str]) -> None:
        await self._on_indexes(self._writes, indexes.remove, index, members)

    async def get(self, index: str, members: Sequence[str]) -> list[Row | None]:
        return await self._on_indexes(self._reads, indexes.get, index, members)

    async def get_each(self, members: Mapping[str, Sequence[str]]) -> list[list[Row | None]]:
        return await self._on_indexes(self._reads, indexes.get_each, members)

    async def rows(
        self,
        index: str,
        *,
        offset: int = 0,
        limit: int = 100,
        descending: bool = False,
        up_to: float | None = None,
    ) -> list[Row]:
        return await self._on_indexes(
            self._reads, indexes.rows, index, offset, limit, descending, up_to
        )

    async def rank(self, index: str, member: str) -> int | None:
        return await self._on_indexes(self._reads, indexes.rank, index, member)

    async def count(self, index: str) -> int:
        return await self._on_indexes(self._reads, indexes.count, index)

    async def delete_index(self, index: str) -> None:
        await self._on_indexes(self._writes, indexes.delete, index)
        self._compactor.shrink_soon()

    async def index_names(self, prefix: str = "") -> AsyncIterator[str]:
        async for page in self._pages_of_names(names.INDEXES, prefix):
            for name in page:
                yield name

    async def _on_indexes(
        self, connection: ThreadedConnection, work: Callable[..., T], *arguments: object
    ) -> T:
        """Nearly every request uses some index, so one damaged page would stop sound matches."""
        try:
            return await connection.run(work, *arguments)
        except StoreDamaged:
            await self._empty_if_damaged(schema.INDEX_TABLES)
            return await connection.run(work, *arguments)

    async def _empty_if_damaged(self, tables: Collection[str]) -> None:
        with suppress(StoreError):  # the caller tries again, and so meets the damage itself
            await self._writes.run_bare(
                partial(schema.empty_if_damaged, tables=tables, where=str(self._path))
            )

    async def _pages_of_names(self, column: names.Column, prefix: str) -> AsyncIterator[list[str]]:
        start = prefix
        while page := await self._reads.run(names.page, column, start, prefix):
            yield page
            start = names.just_after(page[-1])


def _confirm_room(folder: Path) -> None:
    """By writing, since the free space that a disk reports ignores quotas."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(_ROOM))
    except OSError as error:
        raise StoreError(f"cannot write in {folder}: {error.strerror}") from error


def _make_private_file(path: Path) -> None:
    """SQLite would let everyone read a new file. It gives the log the same mode as the file."""
    try:
        private_files.make_folder(path.parent)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StoreError(f"cannot use {path.parent} as the data folder: {reason}") from error
    # An existing file is not opened, since closing it would release this process's locks.
    with suppress(OSError):
        path.resolve().touch(mode=0o600, exist_ok=False)


def _protect(path: Path) -> None:
    for each in (path, path.resolve()):
        private_files.protect(each.parent, rf"{re.escape(each.name)}(-wal|-shm|-journal)?")
