"""Clears deleted data out of the file and gives its space back, in steps that moves can pass.

VACUUM would do both, but it holds up every writer for as long as it takes to copy the whole file.

If another program keeps a read open, the write-ahead log can't be emptied, and a scrub ends later.
"""

import asyncio
from contextlib import closing, suppress

import apsw
from apsw import Connection

from race_server.store.base import StoreDamaged, StoreError
from race_server.store.sqlite import schema
from race_server.store.sqlite.connection import ThreadedConnection
from race_server.store.sqlite.pages import RawPages

_INCREMENTAL = 2
_PAGES_PER_STEP = 256
# In seconds. The pause lets other processes take the write lock.
_PAUSE = 0.005
_SHRINK_DELAY = 2.0


async def enable_shrinking(writes: ThreadedConnection) -> None:
    """Give the file the layout that can shrink in steps, which older releases did not use.

    That takes one VACUUM. So it is left for a later start while another process has the file open.
    """
    if await writes.run(lambda db: db.pragma("auto_vacuum")) != _INCREMENTAL:
        await writes.run_bare(_vacuum_if_alone)
        await writes.reconnect()  # the only way to give up the lock, or a failed try for it


def _vacuum_if_alone(db: Connection) -> None:
    db.pragma("locking_mode", "EXCLUSIVE")
    # A full disk or a damaged page must not keep the server from starting either.
    with suppress(apsw.Error):
        db.execute("BEGIN EXCLUSIVE; COMMIT; PRAGMA auto_vacuum = INCREMENTAL; VACUUM")


class Compactor:
    def __init__(self, writes: ThreadedConnection) -> None:
        self._writes = writes
        self._is_due = False
        self._task: asyncio.Task[None] | None = None

    def shrink_soon(self) -> None:
        """Call it after deleting. Deletions that come close together share the work."""
        self._is_due = True
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._shrink_while_due())

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def purge(self) -> None:
        """Leave no byte of what was deleted or rewritten, in the file or in its log."""
        with suppress(StoreDamaged):  # damage can stop the shrinking, but not the wiping
            await self._release_free_pages()
        # Shrinking moves pages toward the start, so none escapes a pass that begins at the end.
        last = await self._writes.run(lambda db: db.pragma("page_count"))
        for end in range(last, 0, -_PAGES_PER_STEP):
            await self._writes.run(_wipe_pages, range(max(0, end - _PAGES_PER_STEP) + 1, end + 1))
            await asyncio.sleep(_PAUSE)
        await self._writes.run_bare(_empty_log)

    async def _shrink_while_due(self) -> None:
        while self._is_due:
            await asyncio.sleep(_SHRINK_DELAY)
            self._is_due = False
            with suppress(StoreError):  # the next deletion or start tries again
                if await self._release_free_pages():
                    await self._writes.run_bare(_empty_log_unless_read)

    async def _release_free_pages(self) -> bool:
        """Gives whether there were any."""
        released = False
        while await self._writes.run(_release_some_pages):
            released = True
            await asyncio.sleep(_PAUSE)
        return released


def _release_some_pages(db: Connection) -> bool:
    before: int = db.pragma("freelist_count")
    db.execute(f"PRAGMA incremental_vacuum({_PAGES_PER_STEP})").fetchall()
    return bool(db.pragma("freelist_count") < before)


def _wipe_pages(db: Connection, numbers: range) -> None:
    """`secure_delete` zeroes a deleted row, but not the copies that it left when it was moved.

    With the write lock held and the whole log copied into the file, nothing else writes there.
    """
    with closing(Connection(db.filename)) as other:
        other.pragma("fullfsync", True)
        other.pragma("user_version")  # until it has read something, it does not know of the log
        frames, copied = other.wal_checkpoint()
    if not 0 <= frames == copied:
        raise apsw.BusyError("another program keeps reading it")
    with closing(RawPages(db)) as pages:
        for number in numbers:
            pages.wipe_unused(number)
    # No connection may write a cached page back. A commit makes the others drop their caches.
    db.release_memory()
    schema.confirm_writable(db)


def _empty_log(db: Connection) -> None:
    db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)


def _empty_log_unless_read(db: Connection) -> None:
    with suppress(apsw.BusyError):
        _empty_log(db)
