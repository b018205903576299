"""Keeps the club's indexes up with the ledger. Any number of nodes may project at once.

The state index, which holds the cursor, is written last and whole. A crash before that leaves the
cursor where it was, and the next try writes the same rows again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from race_server.club.changes import IndexChanges, Meeting, players_in
from race_server.club.entries import Entry
from race_server.club.entry_codec import UnreadableEntry, decode
from race_server.club.identity_rows import identities_cursor, project_identities
from race_server.club.indexes import (
    CURSOR,
    Indexes,
    career_of,
    head_of,
    position_of,
    row,
    value_of,
)
from race_server.club.ledger import LEDGER
from race_server.club.one_writer import OneWriter
from race_server.runtime.background_job import Attempt, BackgroundJob
from race_server.store import Head, Page, Store, StoreError
from race_server.support import logger
from race_server.support.clock import Clock

_PAGE_ENTRIES = 50
# A page is decoded and written in one go, so it is shorter if its entries average more than this.
_BYTES_AN_ENTRY = 2_000
# Few, since on SQLite a move's append waits behind them.
_WRITES_AT_ONCE = 4


class LostTail(StoreError):
    """The indexes hold entries that the ledger no longer has, as after a failover."""


class Projection(NamedTuple):
    """Indexes that share a cursor. `project` takes a page, with the heads before and after it."""

    cursor: Callable[[Indexes], Awaitable[Head]]
    project: Callable[[Indexes, Sequence[Entry], Head, Head], Awaitable[None]]


class ClubProjector:
    """Follows the ledger on one node, for as long as its `job` runs.

    It stops before an entry that it can't read, since ratings depend on the order of entries. A
    newer node carries on from there. `blocked` says whether the last pass ended that way.
    """

    def __init__(
        self, store: Store, attempt: Attempt, projection: Projection | None = None
    ) -> None:
        self._projection = projection or CAREERS
        self.blocked = False
        self._store = store
        self.job = BackgroundJob(self.catch_up, attempt)

    async def catch_up(self) -> None:
        """One pass: projects all that it can of the ledger into the current indexes."""
        while True:
            indexes = await Indexes.current(self._store)
            try:
                _, more = await _project_page(self._projection, indexes, _PAGE_ENTRIES)
            except LostTail:
                logger.warning(
                    "the ledger lost its tail: run skippy rebuild to count those matches"
                )
                await indexes.following().make_current()
                continue
            except UnreadableEntry as error:
                # Every projection stops at this entry, and one warning is enough.
                if not self.blocked and self._projection is CAREERS:
                    logger.warning(str(error))
                self.blocked = True
                return
            # A rebuild may have switched to indexes that lack this page.
            if not more and await Indexes.current(self._store) == indexes:
                self.blocked = False
                return


class SharedProjector(ClubProjector):
    """Projects careers, leaving the work to another node while that one is at it."""

    def __init__(self, store: Store, attempt: Attempt, clock: Clock) -> None:
        super().__init__(store, attempt)
        project = super().catch_up
        self._writer = OneWriter(store, "projectors", clock, lambda _: project(), self._cursor)

    async def catch_up(self) -> None:
        (head,) = await self._store.heads([LEDGER])
        if head and not self.blocked:
            if head == await self._cursor() or await self._writer.ask():
                return
            if (await self._cursor()).length >= head.length:
                return
        await super().catch_up()

    async def _cursor(self) -> Head:
        return await (await Indexes.current(self._store)).cursor()


async def project_all(
    indexes: Indexes, page_size: int, reached: Callable[[int], None] = lambda _: None
) -> None:
    """Fills one generation of indexes. Raises `LostTail` or `UnreadableEntry` if it can't."""
    for projection in CAREERS, IDENTITIES:
        more = True
        while more:
            position, more = await _project_page(projection, indexes, page_size)
            # Careers take nearly all of the time.
            if projection is CAREERS:
                reached(position)


async def _project_page(
    projection: Projection, indexes: Indexes, page_size: int
) -> tuple[int, bool]:
    """Gives the position reached, and whether the ledger goes on."""
    start = await projection.cursor(indexes)
    page = await _read(indexes.store, start, page_size)
    sizes = accumulate(map(len, page.entries))
    fitting = max(1, sum(size <= page_size * _BYTES_AN_ENTRY for size in sizes))
    if fitting < len(page.entries):
        page = await _read(indexes.store, start, fitting)
    entries: list[Entry] = []
    try:
        for stored in page.entries:
            entries.append(decode(stored))
    except UnreadableEntry:
        if not entries:
            raise
        # The cursor needs the head just before that entry, which only a shorter read gives.
        return await _project_page(projection, indexes, len(entries))
    if entries:
        await projection.project(indexes, entries, start, page.head)
    return page.head.length, page.more


async def _read(store: Store, start: Head, count: int) -> Page:
    page = await store.read(LEDGER, start, count)
    if page is None:
        raise LostTail(f"the log {LEDGER} lost its tail while it was read: rebuild again")
    return page


async def _project_careers(
    indexes: Indexes, entries: Sequence[Entry], start: Head, end: Head
) -> None:
    store = indexes.store
    players = list({player: None for entry in entries for player in players_in(entry)})
    keys = [entry.key for entry in entries]
    cursor, *found = await store.get(indexes.state, [CURSOR, *players, *keys])
    # Another node may have projected some of the page since it was read.
    if not start.length <= head_of(cursor).length < end.length:
        return
    careers = dict(zip(players, map(career_of, found[: len(players)]), strict=True))
    changes = IndexChanges(indexes, careers, {x.member for x in found[len(players) :] if x})

    def apply_all() -> None:
        for position, entry in enumerate(entries, start.length + 1):
            changes.apply(position, entry)

    # Rating a large field takes long enough to hold up moves.
    await asyncio.to_thread(apply_all)
    writes: list[Callable[[], Awaitable[None]]] = [
        *(partial(store.put, k, list(v.values()), versioned=True) for k, v in changes.rows.items()),
        *(partial(_add_meetings, indexes, *each) for each in changes.meetings.items()),
    ]
    for first in range(0, len(writes), _WRITES_AT_ONCE):
        await asyncio.gather(*(write() for write in writes[first : first + _WRITES_AT_ONCE]))
    if erased := [player for player, career in careers.items() if career.erased]:
        await store.remove(indexes.ratings, erased)
    state = [row(player, 0, end.length, career) for player, career in careers.items()]
    state += [*changes.outcomes, row(CURSOR, 0, end.length, end)]
    await store.put(indexes.state, state, versioned=True)


async def _add_meetings(indexes: Indexes, player: str, meetings: Sequence[Meeting]) -> None:
    """A row's position tells which meetings it holds already."""
    index, rivals = indexes.rivals(player), list({rival: None for _, rival, _ in meetings})
    scores = {
        rival: (position_of(found), *value_of(found)) if found else (0, 0, 0)
        for rival, found in zip(rivals, await indexes.store.get(index, rivals), strict=True)
    }
    for position, rival, ahead in meetings:
        as_of, wins, losses = scores[rival]
        if position > as_of:
            scores[rival] = position, wins + ahead, losses + (not ahead)
    rows = [row(rival, w + n, as_of, (w, n)) for rival, (as_of, w, n) in scores.items()]
    await indexes.store.put(index, rows, versioned=True)


CAREERS = Projection(Indexes.cursor, _project_careers)
IDENTITIES = Projection(identities_cursor, project_identities)
