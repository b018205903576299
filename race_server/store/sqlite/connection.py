"""A SQLite connection on a thread of its own, so that the event loop never waits for the disk."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from race_server.store.base import StoreError, StoreFull
from race_server.store.common import TIMEOUT

P = ParamSpec("P")
T = TypeVar("T")

# SQLite's own wait backs off to 100 ms between tries, which starves a process beside a busy one.
_LOCK_RETRY = 0.001
# VACUUM holds up every writer, so a larger file is left to its operator.
_LARGEST_TO_VACUUM = 16 * 2**20
_CHECKPOINT_TRIES = 200


class ThreadedConnection:
    """Runs functions one at a time, each in a transaction that `begin` starts."""

    def __init__(self, path: Path, begin: str) -> None:
        self._path = path
        self._begin = begin
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")
        self._db: sqlite3.Connection | None = None
        self._closed = False

    async def run(
        self,
        work: Callable[Concatenate[sqlite3.Connection, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        def transact(db: sqlite3.Connection) -> T:
            with db:
                db.execute(self._begin)
                return work(db, *args, **kwargs)

        return await self._submit(transact)

    async def use_write_ahead_log(self) -> None:
        await self._submit(lambda db: db.execute("PRAGMA journal_mode = WAL").fetchall())

    async def purge(self) -> None:
        """Drop the old bytes that the write-ahead log and the gaps in pages still hold."""

        def vacuum_if_small(db: sqlite3.Connection) -> None:
            size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            if db.execute(size).fetchall()[0][0] <= _LARGEST_TO_VACUUM:
                db.execute("VACUUM")

        await self._submit(vacuum_if_small)
        for _ in range(_CHECKPOINT_TRIES):
            ((busy, *_),) = await self._submit(
                lambda db: db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
            )
            if not busy:
                return
            await asyncio.sleep(0.01)

    async def close(self) -> None:
        if not self._closed:
            self._closed = True
            closing = self._thread.submit(self._disconnect)
            self._thread.shutdown(wait=False)
            await asyncio.wrap_future(closing)

    async def _submit(self, job: Callable[[sqlite3.Connection], T]) -> T:
        if self._closed:
            raise StoreError("the store is closed")
        deadline = time.monotonic() + TIMEOUT
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, self._persist, job, deadline)

    def _persist(self, job: Callable[[sqlite3.Connection], T], deadline: float) -> T:
        while True:
            try:
                return job(self._db or self._connect())
            except sqlite3.Error as error:
                code = getattr(error, "sqlite_errorcode", 0)
                if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE):
                    raise StoreFull(f"the disk that holds {self._path} is full") from error
                if code & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise StoreError(f"cannot use {self._path}: {error}") from error
            time.sleep(_LOCK_RETRY)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA secure_delete = ON")  # an erased name must not stay in a free page
            db.execute("PRAGMA fullfsync = ON")  # on macOS a plain fsync stops at the disk's cache
        except sqlite3.Error:
            db.close()
            raise
        self._db = db
        return db

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
