"""A SQLite connection on a thread of its own, so that the event loop never waits for the disk."""

import asyncio
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import apsw
from apsw import Connection

from race_server.store.base import StoreDamaged, StoreError, StoreFull
from race_server.store.common import TIMEOUT

P = ParamSpec("P")
T = TypeVar("T")

# SQLite's own wait backs off to 100 ms between tries, which starves a process beside a busy one.
_LOCK_RETRY = 0.001


def companions(path: Path) -> list[Path]:
    """The write-ahead log and its index, which SQLite keeps where a link to the file leads."""
    return [Path(f"{path.resolve()}-{end}") for end in ("wal", "shm")]


@contextmanager
def transaction(db: Connection, *, writes: bool) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    try:
        yield
        if writes:
            db.execute("COMMIT")
    finally:
        # A read ends this way too, since COMMIT fails after stepping around damage.
        if db.in_transaction:
            db.execute("ROLLBACK")


class ThreadedConnection:
    """Runs functions one at a time, each in a transaction, which is committed if it `writes`."""

    def __init__(self, path: Path, *, writes: bool = False) -> None:
        self._path = path
        self._writes = writes
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")
        self._db: Connection | None = None
        self._closed = False

    async def run(
        self,
        work: Callable[Concatenate[Connection, P], T],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        def transact(db: Connection) -> T:
            with transaction(db, writes=self._writes):
                return work(db, *args, **kwargs)

        return await self.run_bare(transact)

    async def reconnect(self) -> None:
        await self.run_bare(lambda _: self._disconnect())

    async def close(self) -> None:
        if not self._closed:
            self._closed = True
            closing = self._thread.submit(self._disconnect)
            self._thread.shutdown(wait=False)
            await asyncio.wrap_future(closing)

    async def run_bare(self, job: Callable[[Connection], T], patience: float = 0) -> T:
        """As `run`, outside a transaction. It waits `patience` seconds longer for a lock."""
        if self._closed:
            raise StoreError("the store is closed")
        deadline = time.monotonic() + TIMEOUT + patience
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, self._persist, job, deadline)

    def _persist(self, job: Callable[[Connection], T], deadline: float) -> T:
        while True:
            try:
                return self._attempt(job)
            except apsw.BusyError as error:
                if self._closed or time.monotonic() > deadline:
                    raise _explained(error, self._path) from error
            except (apsw.Error, UnicodeDecodeError) as error:
                raise _explained(error, self._path) from error
            time.sleep(_LOCK_RETRY)

    def _attempt(self, job: Callable[[Connection], T]) -> T:
        self._db = self._db or self._connect()
        return job(self._db)

    def _connect(self) -> Connection:
        db = Connection(str(self._path))
        try:
            db.pragma("synchronous", "FULL")
            db.pragma("secure_delete", True)  # an erased name must not stay in a free page
            db.pragma("fullfsync", True)  # on macOS a plain fsync stops at the disk's cache
        except apsw.Error:
            db.close()
            raise
        return db

    def _disconnect(self) -> None:
        if self._db:
            self._db.close()
            self._db = None


def _explained(error: Exception, path: Path) -> StoreError:
    # Our statements are valid, so an `SQLError` means that a table is missing.
    if isinstance(error, apsw.CorruptError | apsw.SQLError | UnicodeDecodeError):
        return StoreDamaged(
            f"{path} is damaged: save what is sound with `skippy backup`, "
            "and restore that into a new data folder"
        )
    if isinstance(error, apsw.NotADBError):
        return StoreError(
            f"{path} is not a database: if it was one, `skippy backup` saves what is sound"
        )
    code = getattr(error, "extendedresult", None)
    if code in (apsw.SQLITE_FULL, apsw.SQLITE_IOERR_SHMSIZE):
        return StoreFull(f"the disk that holds {path} is full")
    return StoreError(f"cannot use {path}: {error}")
