"""The `Store` interface over one SQLite file."""

import asyncio
import tempfile
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Self

from race_server.store.base import (
    EMPTY,
    Append,
    Change,
    ChosenLogs,
    Head,
    Page,
    Row,
    StoreError,
    StoreFull,
)
from race_server.store.common import OnNotification, Outcome, new_writer_id
from race_server.store.sqlite import entries, indexes, schema
from race_server.store.sqlite.connection import ThreadedConnection
from race_server.store.sqlite.notifications import NotificationPoller

# Bytes that must be free. A check's one page would fit in a gap that is too small for a move.
_ROOM = 256 * 1024


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self.description = f"SQLite file {path}"
        self._folder = path.parent
        self._id = new_writer_id()
        # Two connections, so that a read never waits for a commit.
        self._reads = ThreadedConnection(path, "BEGIN")
        self._writes = ThreadedConnection(path, "BEGIN IMMEDIATE")
        self._pollers: list[asyncio.Task[None]] = []

    @classmethod
    async def open(cls, path: Path) -> Self:
        path = _make_folder_for(path)
        store = cls(path)
        try:
            await store._reads.run(schema.is_blank, str(path))
            await store._writes.use_write_ahead_log()
            await store._writes.run(schema.create, str(path))
            await store._writes.run(schema.confirm_writable)
        except BaseException:
            await store.close()
            raise
        return store

    async def warnings(self) -> list[str]:
        return []

    async def check(self) -> None:
        await self._writes.run(schema.confirm_writable)
        await asyncio.to_thread(_confirm_room, self._folder)

    async def ping(self) -> None:
        """A file is as near to one process as to another, so none can lose it alone."""

    async def time(self) -> None:
        return None

    async def close(self) -> None:
        for poller in self._pollers:
            poller.cancel()
        await self._reads.close()
        await self._writes.close()

    async def append(self, appends: Sequence[Append]) -> list[Outcome]:
        try:
            return await self._writes.run(entries.append, appends, self._id)
        except StoreError as error:
            checks = [each for each in appends if not each.entries]
            if not (isinstance(error, StoreFull) and 0 < len(checks) < len(appends)):
                return [error] * len(appends)
            # Those that only check a head need no room.
            outcomes = iter(await self.append(checks))
            return [error if each.entries else next(outcomes) for each in appends]

    async def read(self, log: str, after: Head = EMPTY, limit: int = 500) -> Page | None:
        return await self._reads.run(entries.read, log, after, limit)

    async def heads(self, logs: Sequence[str]) -> list[Head | None]:
        return await self._reads.run(entries.heads, logs)

    async def marks(self, log: str, first: int, last: int) -> list[int]:
        return await self._reads.run(entries.marks, log, first, last)

    async def trim(self, log: str, head: Head) -> bool:
        return await self._writes.run(entries.trim, log, head)

    async def rewrite(
        self, log: str, head: Head, changes: Sequence[Change], *, keep_marks: bool = False
    ) -> bool:
        return await self._writes.run(entries.rewrite, log, head, changes, keep_marks)

    async def purge(self) -> None:
        await self._writes.purge()

    async def delete_log(self, log: str) -> None:
        await self._writes.run(entries.delete, log)

    async def log_names(self, prefix: str = "", *, trimmed: bool = True) -> AsyncIterator[str]:
        async for names in self._pages_of_names("entries", "log", prefix):
            for name in names if trimmed else await self._reads.run(entries.with_entries, names):
                yield name

    def listen(self, notify: OnNotification) -> None:
        poller = NotificationPoller(self._reads, self._id)
        self._pollers.append(asyncio.create_task(poller.run(notify)))

    def listen_to_chosen(self, notify: OnNotification) -> ChosenLogs:
        """One query a poll brings all names, and a file has few processes."""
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
        await self._writes.run(indexes.put, index, rows, versioned)

    async def remove(self, index: str, members: Sequence[str]) -> None:
        await self._writes.run(indexes.remove, index, members)

    async def get(self, index: str, members: Sequence[str]) -> list[Row | None]:
        return await self._reads.run(indexes.get, index, members)

    async def rows(
        self,
        index: str,
        *,
        offset: int = 0,
        limit: int = 100,
        descending: bool = False,
        up_to: float | None = None,
    ) -> list[Row]:
        return await self._reads.run(indexes.rows, index, offset, limit, descending, up_to)

    async def rank(self, index: str, member: str) -> int | None:
        return await self._reads.run(indexes.rank, index, member)

    async def count(self, index: str) -> int:
        return await self._reads.run(indexes.count, index)

    async def delete_index(self, index: str) -> None:
        await self._writes.run(indexes.delete, index)

    async def index_names(self, prefix: str = "") -> AsyncIterator[str]:
        async for names in self._pages_of_names("index_spans", "name", prefix):
            for name in names:
                yield name

    async def _pages_of_names(
        self, table: str, column: str, prefix: str
    ) -> AsyncIterator[list[str]]:
        start = prefix
        while names := await self._reads.run(_page_of_names, table, column, start, prefix):
            yield names
            start = names[-1] + " "  # the space sorts below every character of a name


def _page_of_names(db: Connection, table: str, column: str, start: str, prefix: str) -> list[str]:
    # DISTINCT on the first column of the primary key jumps from name to name.
    query = f"SELECT DISTINCT {column} FROM {table} WHERE {column} >= ? ORDER BY 1 LIMIT 500"
    return [name for (name,) in db.execute(query, (start,)) if name.startswith(prefix)]


def _confirm_room(folder: Path) -> None:
    """By writing, since the free space that a disk reports ignores quotas."""
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(_ROOM))
    except OSError as error:
        raise StoreError(f"cannot write in {folder}: {error.strerror}") from error


def _make_folder_for(path: Path) -> Path:
    path = path.expanduser().absolute()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise StoreError(f"cannot use {path.parent} as the data folder: {reason}") from error
    return path
