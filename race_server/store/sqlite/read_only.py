"""Reads the file without writing anything in its folder, which may be full or read-only.

Even a connection that only reads normally creates the write-ahead log and its index, the `-shm`
file. So this one joins them only if they exist, and otherwise reads without locks.
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import apsw
from apsw import Connection

from race_server.store.base import StoreError, StoreReadOnly
from race_server.store.sqlite import schema
from race_server.store.sqlite.connection import ThreadedConnection

T = TypeVar("T")

_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


class ReadOnlyConnection(ThreadedConnection):
    """A file that does not exist yet reads as an empty store."""

    # What `_unshared_state` gave on connecting.
    _state: object = None

    def _attempt(self, job: Callable[[Connection], T]) -> T:
        """A read without locks counts only if no writer has come since connecting."""
        try:
            result = super()._attempt(job)
        except (apsw.Error, StoreError):
            self._start_again_if_changed()
            raise
        self._start_again_if_changed()
        return result

    def _start_again_if_changed(self) -> None:
        if self._state is not None and self._state != self._unshared_state():
            self._disconnect()
            raise apsw.BusyError("it keeps changing")

    def _unshared_state(self) -> tuple[tuple[int, int, int] | None, ...] | None:
        """The versions of the file and its log, or None if they can be shared under locks."""
        file, log, index = (_version(f"{self._path}{end}") for end in ("", "-wal", "-shm"))
        return None if file and log and index else (file, log)

    def _connect(self) -> Connection:
        self._state = state = self._unshared_state()
        if state is None:
            return self._open("readonly_shm=1")
        file, log = state
        if not file or not file[1]:
            return _empty_store()
        if not log:
            return self._open("immutable=1")
        # The log holds acknowledged moves. In this mode SQLite indexes it in memory.
        db = self._open(f"vfs={_WITHOUT_LOCKS}")
        db.pragma("locking_mode", "EXCLUSIVE")
        return db

    def _open(self, option: str) -> Connection:
        flags = apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
        db = Connection(f"{self._path.as_uri()}?{option}", flags)
        db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        return db


class NoWrites(ThreadedConnection):
    """Takes the place of the connection for writes in a store that was opened for reading."""

    def _connect(self) -> Connection:
        raise StoreReadOnly(f"{self._path} was opened only for reading")


def _version(path: str) -> tuple[int, int, int] | None:
    try:
        status = Path(path).stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StoreError(f"cannot read {path}: {error.strerror}") from error
    return status.st_ino, status.st_size, status.st_mtime_ns


def _empty_store() -> Connection:
    db = Connection(":memory:")
    schema.create(db, "")
    return db
