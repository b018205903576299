"""Lists the names of logs and indexes, and finds a way past damaged pages of the file."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from apsw import Connection, CorruptError

_PAGE_NAMES = 500
_CHARACTERS = [chr(code) for code in range(ord("!"), ord("~") + 1)]


class Column(NamedTuple):
    """The first column of a table's primary key."""

    table: str
    name: str


LOGS = Column("entries", "log")
INDEXES = Column("index_spans", "name")


def just_after(name: str) -> str:
    return name + " "  # the space sorts below every character of a name


def page(db: Connection, column: Column, start: str, prefix: str) -> list[str]:
    """Some names with the prefix, in order from `start`. Empty once there are no more."""
    # DISTINCT on the first column of the primary key jumps from name to name.
    query = f"SELECT DISTINCT {column.name} FROM {column.table} WHERE {column.name} >= ? ORDER BY 1"
    try:
        found = [name for (name,) in db.execute(f"{query} LIMIT {_PAGE_NAMES}", (start,))]
    except CorruptError:
        found = _up_to_damage(db, column, start) or _past_damage(db, column, start)
    return [name for name in found if name.startswith(prefix)]


def _up_to_damage(db: Connection, column: Column, start: str) -> list[str]:
    found: list[str] = []
    with suppress(CorruptError):
        while len(found) < _PAGE_NAMES and (name := _first_from(db, column, start)):
            found.append(name)
            start = just_after(name)
    return found


def _past_damage(db: Connection, column: Column, start: str) -> list[str]:
    """The first name beyond the damage at `start`: jump over it, then walk back towards it."""
    for key in _ever_later(start):
        with suppress(CorruptError):
            first = _first_from(db, column, key)
            break
    else:
        # The damage reaches the table's end. If it is at the start too, nothing can be listed.
        _first_from(db, column, "")
        return []
    while (earlier := _last_found_before(db, column, first or key, start)) is not None:
        first = earlier
    return [first] if first else []


def _last_found_before(db: Connection, column: Column, key: str, start: str) -> str | None:
    query = f"SELECT max({column.name}) FROM {column.table} WHERE {column.name} < ?"
    for limit in takewhile(lambda limit: limit > start, _ever_earlier(key)):
        with suppress(CorruptError):
            name: str | None = db.execute(query, (limit,)).get
            return name if name and name >= start else None
    return None


def _first_from(db: Connection, column: Column, key: str) -> str | None:
    query = f"SELECT min({column.name}) FROM {column.table} WHERE {column.name} >= ?"
    name: str | None = db.execute(query, (key,)).get
    return name


def _ever_later(key: str) -> Iterator[str]:
    """Keys at growing distances after this one."""
    for length in range(len(key), -1, -1):
        yield from (key[:length] + x for x in _CHARACTERS if x > key[length : length + 1])


def _ever_earlier(key: str) -> Iterator[str]:
    """This key, and then others at growing distances before it."""
    for length in range(len(key) - 1, -1, -1):
        yield from (key[:length] + x for x in _CHARACTERS[::-1] if x <= key[length])
