"""The ledger: the one log of results, identities and operators' orders. It holds each once."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from operator import attrgetter

from race_server.club.entries import Entry
from race_server.club.entry_codec import UnreadableEntry, decode, encode
from race_server.club.indexes import CURSOR, CurrentIndexes, head_of
from race_server.store import EMPTY, Append, Head, Page, Store, StoreError
from race_server.support.pacing import take_turn

LEDGER = "ledger"

# Seconds until the next try when it is another node's turn to append.
_TURN_WAIT = 0.002


class Ledger:
    """Appends to the ledger from any node.

    To know which keys the ledger has, it asks the club's state index, which has a row for each
    entry up to its cursor, and remembers the keys that it has seen in the log past that cursor. So
    the index only saves reading: it may lag, or be deleted.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._indexes = CurrentIndexes(store)
        self._lock = asyncio.Lock()
        # The keys of the entries that come after `_start`, up to `_head`.
        self._keys: set[str] = set()
        self._start = self._head = EMPTY

    async def append(self, entries: Sequence[Entry]) -> None:
        """Adds, in order and in one write, the entries whose keys the ledger lacks.

        When it returns, the store has confirmed all of them, whichever node added each.
        """
        stored = {entry.key: encode(entry) for entry in entries}
        async with self._lock:
            while stored:
                cursor, indexed = await self._look_up(stored)
                if await self._add({k: entry for k, entry in stored.items() if k not in indexed}):
                    return
                # A failover has taken what this node had seen, and perhaps what the index had.
                has_cursor = await self._store.read(LEDGER, cursor, 1)
                self._start_from(cursor if has_cursor else EMPTY)
                if not has_cursor and await self._add(stored):
                    return

    async def _look_up(self, keys: Collection[str]) -> tuple[Head, set[str]]:
        """The index's cursor, and those of the keys that the ledger has up to there."""
        _, (found, *rows) = await self._indexes.get(attrgetter("state"), [CURSOR, *keys])
        cursor, indexed = head_of(found), {row.member for row in rows if row}
        if indexed and not await self._store.read(LEDGER, cursor, 1):
            cursor, indexed = EMPTY, set()  # the index tells of entries that the log has lost
        # Forgetting keys means reading on from the cursor again, so it waits until that is little.
        halfway = (self._start.length + self._head.length) / 2
        if not self._start.length <= cursor.length <= halfway:
            self._start_from(cursor)
        return cursor, indexed

    async def _add(self, stored: dict[str, bytes]) -> bool:
        """Appends those with keys that it has not seen. False if the log has lost its tail."""
        while True:
            new = {key: entry for key, entry in stored.items() if key not in self._keys}
            (outcome,) = await self._store.append([Append(LEDGER, self._head, [*new.values()])])
            if isinstance(outcome, StoreError):
                raise outcome
            if isinstance(outcome, Head):
                self._keys.update(new)
                self._head = outcome
                return True
            if outcome.missed and not outcome.missed.entries:
                await asyncio.sleep(_TURN_WAIT)
            if not await self._read_on(outcome.missed):
                return False

    async def _read_on(self, page: Page | None) -> bool:
        """Notes the keys from this page to the log's end. False if the log has lost its tail."""
        while page:
            for entry in page.entries:
                await take_turn()
                # An entry that only a newer node can read has no key that this one would add.
                with suppress(UnreadableEntry):
                    self._keys.add(decode(entry).key)
            self._head = page.head
            if not page.more:
                return True
            page = await self._store.read(LEDGER, self._head)
        return False

    def _start_from(self, head: Head) -> None:
        self._keys, self._start, self._head = set(), head, head
