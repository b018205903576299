"""Notes which sources a reply was read from, so that a node can tell when it may be out of date."""

import secrets
import zlib
from collections.abc import Awaitable, Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

from race_server.store import Row, Store

Result = TypeVar("Result")

_STAMPS = "stamps"
# Indexes share this many stamps, so their number never grows. Sharing only costs a needless read.
_STAMP_COUNT = 256
# A view of a log can change with time alone, as at midnight. It then shows within this many ms.
_CLOCK_STEP = 60_000
# The store serves no move while it reads heads, so one call asks for this many at most.
_HEADS_AT_ONCE = 500


class Stamp(NamedTuple):
    """A row that is rewritten with each change to an index, since an index has no head."""

    member: str

    @staticmethod
    def of(index: str) -> "Stamp":
        return Stamp(str(zlib.crc32(index.encode()) % _STAMP_COUNT))


# A log's name, an index's stamp, or a function that gives the version of something in memory.
Source = str | Stamp | Callable[[], object]

# The set is in a list that is emptied afterwards, since a handler's timers inherit its context.
_noted = ContextVar[list[set[Source]]]("noted")


def depend_on(source: Source) -> None:
    """Says that the reply being made, if any, reads from this source."""
    for sources in _noted.get(()):
        sources.add(source)


@contextmanager
def noting_sources() -> Iterator[set[Source]]:
    """Gives a set that collects what this task, and those that it starts, depend on."""
    token = _noted.set(noted := [set[Source]()])
    try:
        yield noted[0]
    finally:
        noted.clear()
        _noted.reset(token)


async def with_sources(work: Callable[[], Awaitable[Result]]) -> tuple[Result, set[Source]]:
    """For work that several requests share: each of them must `depend_on` the sources given."""
    with noting_sources() as sources:
        return await work(), sources


def new_stamps(*indexes: str) -> dict[str, list[Row]]:
    """What to pass to `put_each` after a change to these indexes, as its last index."""
    members, value = {Stamp.of(index).member for index in indexes}, secrets.token_bytes(8)
    return {_STAMPS: [Row(member, 0, value) for member in members]}


async def versions_of(store: Store, sources: Collection[Source], now: int) -> dict[Source, object]:
    """A value for each source that differs after any change to it, whichever node made that."""
    versions: dict[Source, object] = {each: each() for each in sources if callable(each)}
    logs = [each for each in sources if isinstance(each, str)]
    for start in range(0, len(logs), _HEADS_AT_ONCE):
        page = logs[start : start + _HEADS_AT_ONCE]
        for log, head in zip(page, await store.heads(page), strict=True):
            versions[log] = head, now // _CLOCK_STEP
    if stamps := [each for each in sources if isinstance(each, Stamp)]:
        rows = await store.get(_STAMPS, [each.member for each in stamps])
        versions.update(zip(stamps, (row.value if row else b"" for row in rows), strict=True))
    return versions
