"""Reads the file without writing anything in its folder, which may be full or read-only.

Even a connection that only reads normally creates the write-ahead log and its index, the `-shm`
file. So this one joins them only if they exist, and otherwise reads without locks.
"""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import apsw
from apsw import Connection

from race_server.store.base import StoreError, StoreReadOnly
from race_server.store.sqlite import schema
from race_server.store.sqlite.connection import ThreadedConnection, companions
from race_server.store.sqlite.salvage import salvaged

T = TypeVar("T")

_WITHOUT_LOCKS = "win32-none" if os.name == "nt" else "unix-none"


class _Version(NamedTuple):
    inode: int
    size: int
    changed_at: int


class ReadOnlyConnection(ThreadedConnection):
    """A file that does not exist yet reads as an empty store."""

    # The state of the files on connecting, unless the connection shares them under locks.
    _unlocked_at: object = None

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
        if self._unlocked_at is not None and self._unlocked_at != self._state_of_files():
            self._disconnect()
            raise apsw.BusyError

    def _state_of_files(self) -> tuple[_Version | None, _Version | None, bool]:
        log, index = companions(self._path)
        return _version(self._path), _version(log), _version(index) is not None

    def _connect(self) -> Connection:
        try:
            return self._connect_to_file()
        except (apsw.NotADBError, apsw.CorruptError):
            with suppress(OSError):
                if db := salvaged(self._path):
                    return db
            raise

    def _connect_to_file(self) -> Connection:
        self._unlocked_at = file, log, has_index = self._state_of_files()
        if not file or not file.size:
            return _empty_store()
        if not log:
            db = self._open("immutable=1")
        elif has_index:
            db = self._open("readonly_shm=1")
        else:
            # The log holds acknowledged moves. In this mode SQLite indexes it in memory.
            db = self._open(f"vfs={_WITHOUT_LOCKS}")
            db.pragma("locking_mode", "EXCLUSIVE")
        with ExitStack() as unless_kept:
            unless_kept.callback(db.close)
            if schema.is_blank(db, str(self._path)):
                return _empty_store()
            _require_root_of_entries(db)
            unless_kept.pop_all()
        if log and has_index:
            self._unlocked_at = None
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


def _require_root_of_entries(db: Connection) -> None:
    """The root is the one page that leads to both ends of the table."""
    try:
        db.execute("SELECT min(log) FROM entries").fetchall()
    except apsw.CorruptError:
        db.execute("SELECT max(log) FROM entries").fetchall()


def _version(path: Path) -> _Version | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StoreError(f"cannot read {path}: {error.strerror}") from error
    return _Version(status.st_ino, status.st_size, status.st_mtime_ns)


def _empty_store() -> Connection:
    db = Connection(":memory:")
    schema.create(db, "")
    return db
