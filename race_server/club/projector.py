"""Keeps the club's indexes up with the ledger. Any number of nodes may project at once.

The state index, which holds the cursor, is written last and whole. A crash before that leaves the
cursor where it was, and the next try writes the same rows again.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from operator import attrgetter
from typing import NamedTuple, TypeVar

from race_server.club.changes import IndexChanges, Meeting, players_in
from race_server.club.entries import Entry
from race_server.club.entry_codec import UnreadableEntry, decode
from race_server.club.identity_rows import project_identities
from race_server.club.indexes import (
    CURSOR,
    CurrentIndexes,
    Indexes,
    career_of,
    head_of,
    position_of,
    row,
    value_of,
)
from race_server.club.ledger import LEDGER
from race_server.runtime.claims import Claim
from race_server.store import Head, Page, Row, Store, StoreError
from race_server.support import logger

Value = TypeVar("Value")

# Milliseconds after which another node takes over from one that stands still.
CLAIM_LASTS = 500
# Seconds between looks at how far another node has got.
_WAIT = 0.02
_PAGE_ENTRIES = 50
# A page is decoded and written in one go, so it is shorter if its entries average more than this.
_BYTES_AN_ENTRY = 2_000
# Few, since a move's append waits behind each call.
_INDEXES_A_CALL = 50


class LostTail(StoreError):
    """The indexes hold entries that the ledger no longer has, as after a failover."""


class Projection(NamedTuple):
    """Indexes that share a cursor, which is a row of the index that `cursor_in` names.

    `project` takes a page of entries, with the ledger's heads before and after it.
    """

    cursor_in: Callable[[Indexes], str]
    project: Callable[[Indexes, Sequence[Entry], Head, Head], Awaitable[None]]


class ClubProjector:
    """Keeps one projection up with the ledger. With a `claim`, one node at a time does the work.

    It stops before an entry that it can't read, since ratings depend on the order of entries. A
    newer node carries on from there. `blocked` says whether the last pass ended that way.
    """

    def __init__(self, store: Store, projection: Projection, claim: Claim | None = None) -> None:
        self.blocked = False
        self._store = store
        self._projection = projection
        self._claim = claim
        self._indexes = CurrentIndexes(store)

    async def catch_up(self) -> None:
        """Returns once the current indexes hold all that the ledger has and this node can read."""
        try:
            while not await self._advance():
                pass
            self.blocked = False
        except UnreadableEntry as error:
            # Every projection stops at this entry, and one warning is enough.
            if not self.blocked and self._projection is CAREERS:
                logger.warning(str(error))
            self.blocked = True
        finally:
            if self._claim and self._claim.is_held:
                await self._claim.release()

    async def _advance(self) -> bool:
        """Projects a page, or waits for the node that is doing so. True once it has caught up."""
        indexes, start = await self._position()
        try:
            entries, page = await _read_entries(self._store, start, _PAGE_ENTRIES)
        except LostTail:
            logger.warning("the ledger lost its tail: run skippy rebuild to count those matches")
            await indexes.following().make_current()
            return False
        if not entries:
            return True
        if self._claim and not await self._claim.take():
            return await self._wait_for_other_node(self._claim)
        await self._projection.project(indexes, entries, start, page.head)
        # A rebuild may have switched to indexes that lack this page.
        return not page.more and await Indexes.current(self._store) == indexes

    async def _wait_for_other_node(self, claim: Claim) -> bool:
        """True once it has projected what the ledger has now, or False if this node takes over."""
        (head,) = await self._store.heads([LEDGER])
        while True:
            await asyncio.sleep(_WAIT)
            if head and (await self._position())[1].length >= head.length:
                return True
            if await claim.take():
                return False

    async def _position(self) -> tuple[Indexes, Head]:
        indexes, (cursor,) = await self._indexes.get(self._projection.cursor_in, [CURSOR])
        return indexes, head_of(cursor)


async def project_all(
    indexes: Indexes, page_size: int, reached: Callable[[int], None] = lambda _: None
) -> None:
    """Fills one generation of indexes. Raises `LostTail` or `UnreadableEntry` if it can't."""
    for projection in CAREERS, IDENTITIES:
        more = True
        while more:
            start = head_of(*await indexes.store.get(projection.cursor_in(indexes), [CURSOR]))
            entries, page = await _read_entries(indexes.store, start, page_size)
            if entries:
                await projection.project(indexes, entries, start, page.head)
            more = page.more
            # Careers take nearly all of the time.
            if projection is CAREERS:
                reached(page.head.length)


async def _read_entries(store: Store, start: Head, page_size: int) -> tuple[list[Entry], Page]:
    """The next page, up to any unreadable entry. Raises `UnreadableEntry` if that comes first."""
    page = await _read(store, start, page_size)
    sizes = accumulate(map(len, page.entries))
    fitting = max(1, sum(size <= page_size * _BYTES_AN_ENTRY for size in sizes))
    if fitting < len(page.entries):
        page = await _read(store, start, fitting)
    entries: list[Entry] = []
    try:
        for stored in page.entries:
            entries.append(decode(stored))
    except UnreadableEntry:
        if not entries:
            raise
        # The cursor needs the head just before that entry, which only a shorter read gives.
        return await _read_entries(store, start, len(entries))
    return entries, page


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
    listed = {player for player, career in careers.items() if career.on_leaderboard}
    changes = IndexChanges(indexes, careers, {x.member for x in found[len(players) :] if x})

    def apply_all() -> None:
        for position, entry in enumerate(entries, start.length + 1):
            changes.apply(position, entry)

    # Rating a large field takes long enough to hold up moves.
    await asyncio.to_thread(apply_all)
    rows = {index: list(changed.values()) for index, changed in changes.rows.items()}
    for meetings in _in_parts(changes.meetings):
        rows |= await _rivals_rows(indexes, meetings)
    for part in _in_parts(rows):
        await store.put_each(part, versioned=True)
    listed.update(changes.rows.get(indexes.ratings, ()))
    if unlisted := [player for player in listed if not careers[player].on_leaderboard]:
        await store.remove(indexes.ratings, unlisted)
    state = [row(player, 0, end.length, career) for player, career in careers.items()]
    state += [*changes.outcomes, row(CURSOR, 0, end.length, end)]
    await store.put(indexes.state, state, versioned=True)


async def _rivals_rows(
    indexes: Indexes, meetings: Mapping[str, Sequence[Meeting]]
) -> dict[str, list[Row]]:
    """The players' head-to-head rows, with these meetings added."""
    wanted = {
        indexes.rivals(player): list({rival: None for _, rival, _ in own})
        for player, own in meetings.items()
    }
    stored = await indexes.store.get_each(wanted)
    return dict(zip(wanted, map(_with_meetings, stored, meetings.values()), strict=True))


def _with_meetings(stored: Sequence[Row | None], meetings: Sequence[Meeting]) -> list[Row]:
    """A row's position tells which meetings it holds already."""
    scores = {x.member: (position_of(x), *value_of(x)) for x in stored if x}
    for position, rival, ahead in meetings:
        as_of, wins, losses = scores.get(rival, (0, 0, 0))
        if position > as_of:
            scores[rival] = position, wins + ahead, losses + (not ahead)
    return [row(rival, w + n, as_of, (w, n)) for rival, (as_of, w, n) in scores.items()]


def _in_parts(by_index: Mapping[str, Value]) -> Iterator[dict[str, Value]]:
    items = iter(by_index.items())
    while part := dict(islice(items, _INDEXES_A_CALL)):
        yield part


CAREERS = Projection(attrgetter("state"), _project_careers)
IDENTITIES = Projection(attrgetter("identities"), project_identities)
