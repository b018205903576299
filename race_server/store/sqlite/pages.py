"""The pages of the file as they are on disk, without the changes in the write-ahead log.

The layout is that of https://sqlite.org/fileformat2.html.
"""

import struct
from collections.abc import Iterator

import apsw
from apsw import Connection

# The length of a b-tree page's header, by the page's first byte.
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
_LOCK_OFFSET = 2**30
_BYTES_PER_POINTER = 5


class RawPages:
    """Opens the file through SQLite, because closing it in any other way releases our locks."""

    def __init__(self, db: Connection) -> None:
        self._size: int = db.pragma("page_size")
        self._has_pointer_maps = bool(db.pragma("auto_vacuum"))
        flags = apsw.SQLITE_OPEN_MAIN_DB | apsw.SQLITE_OPEN_READWRITE
        self._file = apsw.VFSFile("", db.filename, [flags, 0])

    def close(self) -> None:
        self._file.xClose()

    def read(self, number: int) -> bytes | None:
        """None for a page beyond the end of the file."""
        page = self._file.xRead(self._size, (number - 1) * self._size)
        return page if len(page) == self._size else None

    def wipe_unused(self, number: int) -> None:
        """Zero the bytes that no row of a page uses. Nothing else may write to the file now."""
        if self._is_reserved(number) or not (page := self.read(number)):
            return
        wiped = bytearray(page)
        for start, end in _unused_ranges(page):
            wiped[start:end] = bytes(end - start)
        if wiped != page:
            self._file.xWrite(bytes(wiped), (number - 1) * self._size)

    def _is_reserved(self, number: int) -> bool:
        """Whether it is the schema, the page for locks, or a pointer map. None holds our rows."""
        lock_page = _LOCK_OFFSET // self._size + 1
        pointer_map = number - (number - 2) % (self._size // _BYTES_PER_POINTER + 1)
        if pointer_map == lock_page:
            pointer_map += 1
        return number in (1, lock_page) or (self._has_pointer_maps and number == pointer_map)


def _unused_ranges(page: bytes) -> Iterator[tuple[int, int]]:
    """The gap before a b-tree page's rows, and its free blocks.

    Any other page starts with a page number, whose first byte is 0 or 1 in a file of up to 128 GB.
    """
    kind, free_block, rows, rows_start = struct.unpack_from(">BHHH", page)
    if kind not in _HEADER_BYTES:
        return
    start, end = _HEADER_BYTES[kind] + 2 * rows, rows_start
    while start <= end <= len(page):
        yield start, end
        if not end <= free_block <= len(page) - 4:
            return
        following, size = struct.unpack_from(">HH", page, free_block)
        start, end, free_block = free_block + 4, free_block + size, following
