"""Prints every stored move and result, from the bytes that docs/building/log.md describes.

python consumer.py path/to/skippy.db
python consumer.py redis://127.0.0.1 [PREFIX]
"""

import json
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgpack
import redis

JOINED, MOVED, UNDONE, FINISHED, REWOUND = 5, 13, 14, 17, 29
ROWS = {"t": 16, "c": 4, "f": 8}
PLACES = [*(f"{row}{n + 1}" for row, size in ROWS.items() for n in range(size)), "w", "s"]

Entries = Iterator[tuple[str, bytes]]


def from_sqlite(file: str) -> Entries:
    """Matches whose start is in the archive are passed over, here and for Redis."""
    yield from sqlite3.connect(f"{Path(file).resolve().as_uri()}?mode=ro", uri=True).execute(
        """SELECT substr(log, 7), entry FROM entries
        WHERE log GLOB 'match:*' AND log NOT IN (SELECT log FROM entries WHERE entry = 'trimmed')
        ORDER BY log, position"""
    )


def from_redis(url: str, prefix: str = "skippy") -> Entries:
    client: Any = redis.from_url(url)
    for key in set(client.scan_iter(f"{prefix}:log:{{match:*}}", _type="stream")):
        items = [fields for _, fields in client.xrange(key)]
        if items and b"e" in items[0]:
            yield from ((key[-7:-1].decode(), fields[b"e"]) for fields in items)


def happenings(entries: Entries) -> Iterator[dict[str, Any]]:
    players = {}
    for match, entry in entries:
        kind, at, *fields = msgpack.unpackb(entry)
        if kind == JOINED:
            players[fields[0]] = fields[1]
        elif kind == MOVED:
            for source, target in zip(fields[1][::2], fields[1][1::2], strict=True):
                move = f"{PLACES[source]}-{PLACES[target]}"
                yield {"match": match, "at": at, "player": players[fields[0]], "move": move}
        elif kind == UNDONE:
            yield {"match": match, "at": at, "player": players[fields[0]], "move": "undo"}
        elif kind == REWOUND:
            yield {"match": match, "at": at, "player": players[fields[0]], "move": "rewind"}
        elif kind == FINISHED:
            for player, _name, _status, place, *_ in fields[1]:
                yield {"match": match, "at": at, "player": player, "place": place}


if __name__ == "__main__":
    read = from_redis if "://" in sys.argv[1] else from_sqlite
    for happening in happenings(read(*sys.argv[1:])):
        print(json.dumps(happening))
