"""Ordered indexes. Each function runs inside one transaction.

SQLite counts rows by visiting them all. So the order is cut into spans, each stored with its first
key and its size, and a rank or an offset costs a sum over spans and a walk within one.
"""

import math
from collections.abc import Mapping, Sequence

from apsw import Connection

from race_server.store.base import VERSION_BYTES, Row

SPAN_LIMIT = 1024

Key = tuple[float, str]
_LOWEST: Key = (-math.inf, "")
_FROM_KEY = "FROM index_rows WHERE name = ? AND (score, member) >= (?, ?)"
_AT_SPAN = "WHERE name = ? AND score = ? AND member = ?"


def put(db: Connection, index: str, rows: Sequence[Row], versioned: bool) -> None:
    for member, score, value in rows:
        stored = get(db, index, [member])[0] if versioned else None
        if stored and stored.value[:VERSION_BYTES] > value[:VERSION_BYTES]:
            continue
        remove(db, index, [member])
        db.execute("INSERT INTO index_rows VALUES (?, ?, ?, ?)", (index, member, score, value))
        _resize_span(db, index, (score, member), +1)


def put_each(db: Connection, rows: Mapping[str, Sequence[Row]], versioned: bool) -> None:
    for index, some in rows.items():
        put(db, index, some, versioned)


def claim(
    db: Connection, index: str, rows: Sequence[Row], up_to: float, holder: bytes | None
) -> list[str]:
    written = []
    for row in rows:
        (stored,) = get(db, index, [row.member])
        if stored is None or stored.score <= up_to or stored.value == holder:
            if stored != row:
                put(db, index, [row], versioned=False)
            written.append(row.member)
    return written


def remove(db: Connection, index: str, members: Sequence[str]) -> None:
    for row in get(db, index, list(dict.fromkeys(members))):
        if row:
            db.execute("DELETE FROM index_rows WHERE name = ? AND member = ?", (index, row.member))
            _resize_span(db, index, (row.score, row.member), -1)


def get(db: Connection, index: str, members: Sequence[str]) -> list[Row | None]:
    query = "SELECT member, score, value FROM index_rows WHERE name = ? AND member = ?"
    found = (db.execute(query, (index, member)).fetchone() for member in members)
    return [Row(*row) if row else None for row in found]


def get_each(db: Connection, members: Mapping[str, Sequence[str]]) -> list[list[Row | None]]:
    return [get(db, index, some) for index, some in members.items()]


def rows(
    db: Connection, index: str, offset: int, limit: int, descending: bool, up_to: float | None
) -> list[Row]:
    if up_to is None or up_to == math.inf:
        total = count(db, index)
    else:
        total = _rows_before(db, index, (math.nextafter(up_to, math.inf), ""))
    size = min(limit, total - offset)
    if size <= 0:
        return []
    first = _key_at(db, index, total - offset - size if descending else offset)
    query = f"SELECT member, score, value {_FROM_KEY} ORDER BY score, member LIMIT ?"
    page = [Row(*row) for row in db.execute(query, (index, *first, size))]
    return page[::-1] if descending else page


def rank(db: Connection, index: str, member: str) -> int | None:
    (row,) = get(db, index, [member])
    return _rows_before(db, index, (row.score, member)) if row else None


def count(db: Connection, index: str) -> int:
    return int(db.execute("SELECT total(size) FROM index_spans WHERE name = ?", (index,)).get)


def delete(db: Connection, index: str) -> None:
    db.execute("DELETE FROM index_rows WHERE name = ?", (index,))
    db.execute("DELETE FROM index_spans WHERE name = ?", (index,))


def _span_of(db: Connection, index: str, key: Key) -> tuple[Key, int]:
    """Where the span that holds `key` starts, and its size. Below all spans is an empty one."""
    span = db.execute(
        """SELECT score, member, size FROM index_spans WHERE name = ? AND (score, member) <= (?, ?)
        ORDER BY score DESC, member DESC LIMIT 1""",
        (index, *key),
    ).fetchone()
    return (span[:2], span[2]) if span else (_LOWEST, 0)


def _resize_span(db: Connection, index: str, key: Key, change: int) -> None:
    start, size = _span_of(db, index, key)
    size += change
    save = "INSERT OR REPLACE INTO index_spans VALUES (?, ?, ?, ?)"
    if size > SPAN_LIMIT:
        half = size // 2
        db.execute(save, (index, *_walk(db, index, start, half), size - half))
        size = half
    if size:
        db.execute(save, (index, *start, size))
    else:
        db.execute(f"DELETE FROM index_spans {_AT_SPAN}", (index, *start))


def _rows_before(db: Connection, index: str, key: Key) -> int:
    start, _ = _span_of(db, index, key)
    before = db.execute(
        f"""SELECT
            (SELECT total(size) FROM index_spans WHERE name = ? AND (score, member) < (?, ?))
            + (SELECT count(*) {_FROM_KEY} AND (score, member) < (?, ?))""",
        (index, *start, index, *start, *key),
    ).get
    return int(before)


def _key_at(db: Connection, index: str, rank: int) -> Key:
    score, member, before = db.execute(
        """SELECT score, member, through - size FROM (
            SELECT score, member, size, sum(size) OVER (ORDER BY score, member) AS through
            FROM index_spans WHERE name = ?
        ) WHERE through > ? LIMIT 1""",
        (index, rank),
    ).get
    return _walk(db, index, (score, member), rank - before)


def _walk(db: Connection, index: str, start: Key, steps: int) -> Key:
    query = f"SELECT score, member {_FROM_KEY} ORDER BY score, member LIMIT 1 OFFSET ?"
    key: Key = db.execute(query, (index, *start, steps)).get
    return key
