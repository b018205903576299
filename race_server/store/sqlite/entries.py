"""Logs as rows of the `entries` table. Each function runs inside one transaction."""

import json
import time
from collections.abc import Sequence
from typing import Any

from apsw import Connection, CorruptError

from race_server.store.base import (
    EMPTY,
    Append,
    Change,
    Conflict,
    Head,
    LogTrimmed,
    Page,
    StoreError,
)
from race_server.store.common import (
    MISSED_LIMIT,
    NO_WRITER,
    TURN_MS,
    Outcome,
    damaged,
    heads_after,
    new_mark,
)
from race_server.store.sqlite import notifications

# Stands in for the last entry that a log has lost to `trim`. As text, it is no entry.
_TRIMMED = "trimmed"
_COLUMNS = 4
_VALUES_PER_INSERT = 2000 * _COLUMNS


def append(db: Connection, appends: Sequence[Append], writer: str) -> list[Outcome]:
    # Each statement and each fetched row hands the GIL to a busy event loop and waits to get it
    # back, so a batch takes the same few statements whatever its size.
    mark = new_mark()
    outcomes = heads_after(appends, mark)
    current = heads(db, [each.log for each in appends])
    queues = WriterQueues(db, writer)
    values: list[str | int | bytes] = []
    changed = []
    for at, (log, expected, entries) in enumerate(appends):
        if current[at] != expected:
            outcomes[at] = conflict = _conflict(db, log, expected)
            if entries and isinstance(conflict, Conflict) and conflict.missed:
                queues.wait(log)
        elif queues.take(log):
            for position, entry in enumerate(entries, expected.length + 1):
                values += (log, position, mark, entry)
            if entries:
                changed.append(log)
        elif entries:
            outcomes[at] = Conflict(Page([], expected, more=False))
            queues.wait(log)
    for start in range(0, len(values), _VALUES_PER_INSERT):
        part = values[start : start + _VALUES_PER_INSERT]
        rows = ",".join(["(?,?,?,?)"] * (len(part) // _COLUMNS))
        db.execute(f"INSERT INTO entries VALUES {rows}", part)
    if changed:
        notifications.publish(db, writer, changed)
    return outcomes


def _conflict(db: Connection, log: str, expected: Head) -> Conflict | StoreError:
    try:
        return Conflict(read(db, log, expected, MISSED_LIMIT))
    except LogTrimmed:
        return Conflict(None)
    except StoreError as error:
        return error


def read(db: Connection, log: str, after: Head, limit: int) -> Page | None:
    rows: list[Any] = db.execute(
        """SELECT position, mark, entry FROM entries WHERE log = ? AND position > ?
        ORDER BY position LIMIT ?""",
        (log, after.length, limit + 1),
    ).fetchall()
    if rows and rows[0][2] == _TRIMMED:
        raise LogTrimmed(log, Head(*rows[0][:2]))
    if after != EMPTY:
        anchor = "SELECT 1 FROM entries WHERE log = ? AND position = ? AND mark = ?"
        if not db.execute(anchor, (log, *after)).fetchone():
            return None
    for expected, (position, mark, entry) in enumerate(rows, after.length + 1):
        if position != expected or type(mark) is not int or type(entry) is not bytes:
            raise damaged(log)
    page = rows[:limit]
    head = Head(*page[-1][:2]) if page else after
    return Page([row[2] for row in page], head, more=len(rows) > limit)


def heads(db: Connection, logs: Sequence[str]) -> list[Head | None]:
    found = db.execute(
        """SELECT json_group_object(value, (
            SELECT quote(position) || ' ' || quote(mark) FROM entries WHERE log = value
            ORDER BY position DESC LIMIT 1
        )) FROM json_each(?)""",
        (json.dumps(list(logs)),),
    ).get
    last = json.loads(found)
    return [_parse_head(last[log]) for log in logs]


def _parse_head(text: str | None) -> Head | None:
    if text is None:
        return EMPTY
    try:
        length, mark = text.split()
        return Head(int(length), int(mark))
    except ValueError:
        return None


def marks(db: Connection, log: str, first: int, last: int) -> list[int]:
    query = "SELECT mark FROM entries WHERE log = ? AND position BETWEEN ? AND ? ORDER BY position"
    return [mark for (mark,) in db.execute(query, (log, first, last))]


def trim(db: Connection, log: str, head: Head) -> bool:
    if head == EMPTY or heads(db, [log]) != [head]:
        return False
    delete(db, log)
    db.execute("INSERT INTO entries VALUES (?,?,?,?)", (log, *head, _TRIMMED))
    return True


def rewrite(
    db: Connection, log: str, head: Head, changes: Sequence[Change], keep_marks: bool
) -> bool:
    if marks(db, log, head.length, head.length) != [head.mark]:
        return False
    first, entry = db.execute(
        "SELECT position, entry FROM entries WHERE log = ? ORDER BY position LIMIT 1", (log,)
    ).get
    trimmed = first if entry == _TRIMMED else 0
    if sum(each.position <= trimmed for each in changes) < trimmed or (trimmed and keep_marks):
        return False
    unchanged = "SELECT 1 FROM entries WHERE log = ? AND position = ? AND entry = ?"
    for position, was, _ in changes:
        if position > trimmed and not db.execute(unchanged, (log, position, was)).fetchone():
            return False
    db.executemany(
        """INSERT INTO entries VALUES (?,?,0,?)
        ON CONFLICT (log, position) DO UPDATE SET entry = excluded.entry""",
        [(log, each.position, each.becomes) for each in changes],
    )
    if not keep_marks:
        db.execute("UPDATE entries SET mark = ? WHERE log = ?", (new_mark(), log))
    notifications.publish(db, NO_WRITER, [log])
    return True


def with_entries(db: Connection, logs: Sequence[str]) -> list[str]:
    """Those of the logs that are damaged, or not wholly trimmed."""
    query = """SELECT value FROM json_each(?)
        WHERE EXISTS (SELECT 1 FROM entries WHERE log = value AND entry != ?)"""
    try:
        return [log for (log,) in db.execute(query, (json.dumps(list(logs)), _TRIMMED))]
    except CorruptError:
        return list(logs) if len(logs) == 1 else [x for x in logs if with_entries(db, [x])]


def delete(db: Connection, log: str) -> None:
    db.execute("DELETE FROM entries WHERE log = ?", (log,))
    db.execute("DELETE FROM turns WHERE log = ?", (log,))
    notifications.publish(db, NO_WRITER, [log])


class WriterQueues:
    """Keeps a slow process from always losing a log to a fast one. It lasts one transaction.

    A writer whose append conflicts joins the log's queue, a row of the `turns` table. Only the
    first in the queue may append, and it loses its place after `TURN_MS`.
    """

    def __init__(self, db: Connection, writer: str) -> None:
        self._db = db
        self._writer = writer
        self._now = time.time()
        self._queues: dict[str, list[str]] = {}
        for log, writers, since in list(db.execute("SELECT log, writers, since FROM turns")):
            if abs(self._now - since) * 1000 < TURN_MS:
                self._queues[log] = writers.split()
            else:
                self._restart(log, [])

    def take(self, log: str) -> bool:
        """Use up our turn, or give False if it is another writer's."""
        queue = self._queues.get(log)
        if not queue:
            return True
        if queue[0] != self._writer:
            return False
        self._restart(log, queue[1:])
        return True

    def wait(self, log: str) -> None:
        """Join the end of the log's queue, unless we are in it already."""
        queue = self._queues.get(log)
        if not queue:
            self._restart(log, [self._writer])
        elif self._writer not in queue:
            writers = " ".join([*queue, self._writer])
            self._db.execute("UPDATE turns SET writers = ? WHERE log = ?", (writers, log))

    def _restart(self, log: str, queue: list[str]) -> None:
        """Begin the turn of the first writer in `queue`."""
        if queue:
            row = (log, " ".join(queue), self._now)
            self._db.execute("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", row)
        else:
            self._db.execute("DELETE FROM turns WHERE log = ?", (log,))
