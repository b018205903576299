"""Finds the logs in a file whose first page, or the root page of whose entries, is lost.

SQLite reaches every row through those two pages. So this reads all the other pages by itself, as
https://sqlite.org/fileformat2.html lays them out, and copies the entries to a temporary database.
"""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import apsw
from apsw import Connection

from race_server.store.sqlite import schema
from race_server.store.sqlite.connection import companions, transaction

_PAGE = 4096  # SQLite's default size, which no release has changed
_INTERIOR, _LEAF = 2, 10
# How much of a row stays on its page, if it is too long to stay there whole.
_MOST_LOCAL, _LEAST_LOCAL = (_PAGE - 12) * 64 // 255 - 23, (_PAGE - 12) * 32 // 255 - 23
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_LOG_HEADER, _FRAME_HEADER = 32, 24

# In order, the rows of a leaf alternate with single rows of interior pages, whose `leaf` is 0.
# Where they do not, rows are missing, and the log before them may have lost its end. It gets a
# last row that reads as damage.
_MARK_GAPS = """INSERT OR REPLACE INTO entries SELECT log, position + 1, 'lost', 'lost' FROM (
    SELECT log, position, leaf, lead(leaf) OVER (ORDER BY log, position) AS following FROM found
) WHERE iif(leaf, following NOT IN (0, leaf), NOT coalesce(following, 0))"""
_INDEXES_ARE_DAMAGED = """DROP TABLE index_rows; DROP TABLE index_spans;
    CREATE VIEW index_rows AS SELECT damaged() name, damaged() member, 0 score, 0 value;
    CREATE VIEW index_spans AS SELECT damaged() name, 0 score, 0 member, 0 size"""


def salvaged(path: Path) -> Connection | None:
    """A store with the file's entries, or None if it has none. Its indexes read as damaged."""
    db = Connection("")
    db.create_scalar_function("damaged", _damaged, 0)
    with ExitStack() as stack, transaction(db, writes=True):
        schema.create(db, str(path))
        db.execute("CREATE TEMP TABLE found (log, position, mark, entry, leaf)")
        db.executemany("INSERT INTO found VALUES (?, ?, ?, ?, ?)", _entries(_Pages(path, stack)))
        db.execute("INSERT OR IGNORE INTO entries SELECT log, position, mark, entry FROM found")
        found_any = db.changes()
        db.execute(f"{_MARK_GAPS}; DROP TABLE found; {_INDEXES_ARE_DAMAGED}")
    return db if found_any else None


class _Pages:
    """The latest committed version of each page, be it in the file or in the write-ahead log."""

    def __init__(self, path: Path, stack: ExitStack) -> None:
        self._file = stack.enter_context(path.open("rb"))
        self.count = path.stat().st_size // _PAGE
        self._in_log: dict[int, tuple[BinaryIO, int]] = {}
        with suppress(FileNotFoundError):
            self._index(stack.enter_context(companions(path)[0].open("rb")))

    def _index(self, log: BinaryIO) -> None:
        salt, uncommitted = log.read(_LOG_HEADER)[16:24], {}
        while len(frame := log.read(_FRAME_HEADER + _PAGE)) == _FRAME_HEADER + _PAGE:
            number, count_if_commit, frame_salt = struct.unpack_from(">II8s", frame)
            if frame_salt != salt:  # left from before the log began again
                break
            uncommitted[number] = log, log.tell() - _PAGE
            if count_if_commit:
                self._in_log |= uncommitted
                self.count, uncommitted = count_if_commit, {}

    def read(self, number: int) -> bytes:
        if not 0 < number <= self.count:
            raise ValueError("no such page")
        file, offset = self._in_log.get(number) or (self._file, (number - 1) * _PAGE)
        file.seek(offset)
        return file.read(_PAGE)


def _entries(pages: _Pages) -> Iterator[tuple[int | str | bytes, ...]]:
    for number in range(2, pages.count + 1):
        page = pages.read(number)
        # Other tables have pages of the same kinds, but no rows of the same types.
        with suppress(ValueError, LookupError, struct.error):
            start, skipped = {_INTERIOR: (12, 4), _LEAF: (8, 0)}[page[0]]
            for cell in struct.unpack_from(f">{int.from_bytes(page[3:5])}H", page, start):
                match list(_values(_record(pages, page, cell + skipped))):
                    case [str(), int(), int(), bytes() | str()] as row:
                        yield *row, number if page[0] == _LEAF else 0


def _record(pages: _Pages, page: bytes, at: int) -> bytes:
    size, at = _varint(page, at)
    if size <= _MOST_LOCAL:
        return page[at : at + size]
    if size > pages.count * _PAGE:
        raise ValueError("longer than the file")
    local = _LEAST_LOCAL + (size - _LEAST_LOCAL) % (_PAGE - 4)
    end = at + (local if local <= _MOST_LOCAL else _LEAST_LOCAL)
    record, following = bytearray(page[at:end]), page[end : end + 4]
    while len(record) < size:
        overflow = pages.read(int.from_bytes(following))
        following = overflow[:4]
        record += overflow[4:]
    return bytes(record[:size])


def _values(record: bytes) -> Iterator[int | str | bytes]:
    header_end, at = _varint(record, 0)
    start = header_end
    while at < header_end:
        kind, at = _varint(record, at)
        if kind in (8, 9):
            yield kind - 8
            continue
        end = start + (_INTEGER_BYTES[kind] if kind < 12 else (kind - 12) // 2)
        value, start = record[start:end], end
        if kind in _INTEGER_BYTES:
            yield int.from_bytes(value, signed=True)
        else:
            yield value.decode() if kind % 2 else value


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Gives the number, and where it ends."""
    number = 0
    while True:
        number, at = number << 7 | data[at] & 0x7F, at + 1
        if not data[at - 1] & 0x80:
            return number, at


def _damaged(*_: object) -> None:
    raise apsw.CorruptError
