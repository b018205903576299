"""A log's copy in the archive, and the bytes of its file. `docs/archive.md` has the format."""

import gzip
import zlib
from typing import Self

import msgspec

from race_server.store import EMPTY, Head, Page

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
