"""Finds, writes and deletes the copies of logs.

A log's file is `match/CODE/LENGTH-MARK.msgpack.gz`, or the same under `party/`. Inside the gzip is
one MessagePack array: the format, which is 1; the log's name, such as `match:P3KJGK`; its entries
as they were stored; and each entry's mark.

A file is named after the head of its copy, so it never changes: a node that comes late can add a
short copy beside a longer one, but can't replace it. The longest holds all of the log. A name with
`#` in it is a draft that a crash has left.

In Redis, an archived log's key holds the string `trimmed LENGTH-MARK`. After a later append it is a
stream again, whose first item has that id and the field `t`. In SQLite, the log keeps one row at
its head, whose entry is the text `trimmed`.
"""

import asyncio
import gzip
import re
import time
import zlib
from collections.abc import Collection
from typing import Self

import msgspec

from race_server.store import EMPTY, Head, Page
from race_server.store.archive import ArchiveError, CopyMissing

# A log is read page by page, so the latest copies stay in memory, up to this many entries.
_KEPT_ENTRIES = 200_000
# Seconds for which reads fail at once after one has failed slowly, so that no request waits twice.
_REST = 1.0
_SLOW = 0.2
_NAME = re.compile(r"/(\d+)-(\d+)\.msgpack\.gz$")

_FORMAT = 1


class Copy(msgspec.Struct, array_like=True):
    """A log from its start, with each entry's mark, so that every head that it had stays valid."""

    format: int
    log: str
    entries: list[bytes]
    marks: list[int]

    @classmethod
    def empty(cls, log: str) -> Self:
        return cls(_FORMAT, log, [], [])

    @classmethod
    def unpack(cls, content: bytes) -> Self | None:
        """None for a file that is damaged, which gzip's checksum shows, or in another format."""
        try:
            copy = msgspec.msgpack.decode(gzip.decompress(content), type=cls)
        except (OSError, EOFError, zlib.error, msgspec.DecodeError):
            return None
        return copy if copy.format == _FORMAT and len(copy.entries) == len(copy.marks) else None

    def pack(self) -> bytes:
        return gzip.compress(msgspec.msgpack.encode(self), mtime=0)

    @property
    def head(self) -> Head:
        return self._head_at(len(self.entries))

    @property
    def history(self) -> int:
        """The first entry's mark. Appends keep it, and a rewrite or a restore makes a new one."""
        return self.marks[0]

    def holds(self, head: Head) -> bool:
        return head.length <= len(self.entries) and self._head_at(head.length) == head

    def page(self, after: Head, end: int) -> Page | None:
        """As `Store.read`, up to position `end`. There may be more in the store."""
        if not self.holds(after):
            return None
        return Page(self.entries[after.length : end], self._head_at(end), more=True)

    def _head_at(self, length: int) -> Head:
        return Head(length, self.marks[length - 1]) if length else EMPTY


class ArchiveFiles:
    """Each call raises `ArchiveError`."""

    def __init__(self, location: str) -> None:
        # Imported only when used, so that a server without an archive starts as fast.
        from race_server.store.archive.bucket import Bucket

        self._bucket = Bucket(location)
        self._kept: dict[str, Copy] = {}
        self._kept_entries = 0
        self._failure, self._rest_until = "", 0.0

    async def prepare(self) -> None:
        await self._bucket.prepare()

    async def load(self, log: str, head: Head) -> Copy:
        """A copy that holds `head`. It may go on beyond it."""
        path = _path(log, head)
        copy = self._kept.get(path) or await self._find(log, head)
        self._keep(path, copy)
        return copy

    async def save(self, copy: Copy) -> None:
        """Returns only once the file has been read back and found equal."""
        path = _path(copy.log, copy.head)
        await self._bucket.put(path, await asyncio.to_thread(copy.pack))
        if await self._read(path) != copy:
            raise ArchiveError(f"the archive {self._bucket.location} did not give {path} back")

    async def delete_contained(self, copy: Copy) -> None:
        """Delete the earlier copies of which this one holds everything."""
        for path, head in await self._listed(copy.log):
            if head != copy.head and copy.holds(head):
                await self._bucket.delete(path)

    async def delete_histories(self, log: str, histories: Collection[int]) -> dict[str, int]:
        """Deletes the log's copies of these histories, and any draft that a crash has left.

        Gives the other files, each with its history. A damaged one goes by the mark in its name.
        """
        others = {}
        for path in await self._bucket.paths(_folder(log)):
            if name := _NAME.search(path):
                copy = await self._read(path)
                if (history := copy.history if copy else int(name[2])) not in histories:
                    others[f"{self._bucket.location}/{path}"] = history
                    continue
            if _NAME.search(path.partition("#")[0]):
                await self._bucket.delete(path)
        return others

    async def _find(self, log: str, head: Head) -> Copy:
        if time.monotonic() < self._rest_until:
            raise ArchiveError(self._failure)
        began = time.monotonic()
        try:
            copy = await self._read(_path(log, head))
            if copy and copy.log == log and copy.holds(head):
                return copy
            # A longer one has taken its place: just now, or before the store failed over.
            for path, _ in await self._listed(log):
                copy = await self._read(path)
                if copy and copy.log == log and copy.holds(head):
                    return copy
        except ArchiveError as error:
            # One that failed at once may have met a single bad file, and the others can be read.
            if (now := time.monotonic()) - began > _SLOW:
                self._failure, self._rest_until = str(error), now + _REST
            raise
        raise CopyMissing(f"{self._bucket.location}/{_path(log, head)} is missing or damaged")

    async def _read(self, path: str) -> Copy | None:
        content = await self._bucket.get(path)
        return None if content is None else await asyncio.to_thread(Copy.unpack, content)

    async def _listed(self, log: str) -> list[tuple[str, Head]]:
        names = (_NAME.search(path) for path in await self._bucket.paths(_folder(log)))
        return [(name.string, Head(int(name[1]), int(name[2]))) for name in names if name]

    def _keep(self, path: str, copy: Copy) -> None:
        if replaced := self._kept.pop(path, None):
            self._kept_entries -= len(replaced.entries)
        while self._kept and self._kept_entries > _KEPT_ENTRIES:
            self._kept_entries -= len(self._kept.pop(next(iter(self._kept))).entries)
        self._kept[path] = copy
        self._kept_entries += len(copy.entries)


def _folder(log: str) -> str:
    return log.replace(":", "/")


def _path(log: str, head: Head) -> str:
    return f"{_folder(log)}/{head.length}-{head.mark}.msgpack.gz"
