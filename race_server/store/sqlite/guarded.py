"""Acknowledges a write only if a server that started now would find it.

An open file goes on taking writes after it has been deleted, moved or replaced, and SQLite does not
notice. So each write is preceded and followed by a look at the files that the paths lead to.
"""

import os
import secrets
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import apsw
from apsw import Connection

from race_server.store.base import StoreDamaged, StoreError, StoreFull
from race_server.store.sqlite.connection import ThreadedConnection, companions, transaction
from race_server.store.sqlite.pages import RawPages

T = TypeVar("T")


class GuardedConnection(ThreadedConnection):
    """The connection for writes. It guards them from the call of `start_guarding` on."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, writes=True)
        self._files = [path, *companions(path)]
        self._inodes: list[int | None] = []
        self._verified_at = 0  # the file's time of change when its stamp was last compared
        self._was_in_place = True
        self._log_saved = False

    async def start_guarding(self) -> None:
        self._inodes = [_inode(each) for each in self._files]
        await self._confirm_in_place(self._files)
        await self.run_bare(lambda db: db.wal_checkpoint())  # takes a first stamp to the file

    async def run_bare(self, job: Callable[[Connection], T], patience: float = 0) -> T:
        # A checkpoint would hide an overwrite, so the file itself is looked at beforehand too.
        await self._confirm_in_place(self._files[:1] if self._was_in_place else self._files)
        result = await super().run_bare(job, patience)
        await self._confirm_in_place(self._files)
        return result

    async def confirm_not_overwritten(self) -> None:
        with suppress(StoreFull):  # only a new stamp did not fit
            await super().run_bare(self._confirm_not_overwritten)

    async def _confirm_in_place(self, files: list[Path]) -> None:
        # On the event loop: the system has an open file's status in memory, while a thread
        # would wait for the GIL after each call.
        if not self._inodes:
            return
        found = [_status(each) for each in files]
        for path, status, inode in zip(files, found, self._inodes, strict=False):
            if status is None or status.st_ino != inode:
                self._was_in_place = False
                with suppress(StoreError):
                    await super().run_bare(self._save_log)
                raise StoreError(
                    f"{path} was deleted, moved or replaced while in use, so nothing more is "
                    "stored: restart the server"
                )
        if found[0] and found[0].st_mtime_ns != self._verified_at:
            await self.confirm_not_overwritten()
            self._verified_at = found[0].st_mtime_ns

    def _save_log(self, db: Connection) -> None:
        """Copy the log's moves into the open file, so that it is whole wherever it has gone."""
        _leave_files_alone_on_close(db)
        file, *others = [_inode(each) for each in self._files]
        # Another server may have made a log of its own here, which is not ours to touch.
        if self._log_saved or not set(others) <= {None, *self._inodes}:
            return
        db.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
        self._log_saved = True
        if file != self._inodes[0]:
            # Left behind, they would be taken for the log of the next file with this name.
            for path in self._files[1:]:
                with suppress(OSError):
                    path.unlink()

    def _confirm_not_overwritten(self, db: Connection) -> None:
        try:
            with transaction(db, writes=True):
                _compare_stamps(db)
        except (StoreDamaged, apsw.CorruptError, apsw.NotADBError, apsw.SQLError):
            _leave_files_alone_on_close(db)
            raise StoreError(
                f"{self._path} was overwritten while in use, so nothing more is stored: to go on "
                f"from the new file, stop every server and delete {self._files[1]}"
            ) from None


def _compare_stamps(db: Connection) -> None:
    """Tell a checkpoint from a copy over the file, which both change it in place.

    The table `stamp` has two random values. Once a checkpoint has taken them to the file, the newer
    becomes the older. So the file's own version of that page always holds the older value.
    """
    page_number = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'stamp'").get
    # A VACUUM can move the table to another page, and it then starts anew.
    older, newer = db.execute(
        "SELECT older, newer FROM stamp WHERE page = ?", (page_number,)
    ).get or (b"", b"")
    if older or newer:
        with closing(RawPages(db)) as pages:
            page = pages.read(page_number)
        if older and older not in (page or b"") and (page is None or any(page)):
            raise StoreDamaged
        if newer not in (page or b""):
            return
    db.execute("DELETE FROM stamp")
    db.execute("INSERT INTO stamp VALUES (?, ?, ?)", (page_number, newer, secrets.token_bytes(16)))


def _leave_files_alone_on_close(db: Connection) -> None:
    db.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None


def _inode(path: Path) -> int | None:
    status = _status(path)
    return status.st_ino if status else None
