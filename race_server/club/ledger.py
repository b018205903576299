"""The ledger: the one log of results, identities and operators' orders. It holds each once."""

import asyncio
from collections.abc import Callable, Sequence

import msgspec

from race_server.club.entries import Entry
from race_server.club.entry_codec import UnreadableEntry, decode, encode
from race_server.store import EMPTY, Head, Row, Store
from race_server.store.small_logs import try_append

LEDGER = "ledger"

# Saves reading the whole log for each append. It has a row for each entry's key, and a checkpoint
# up to which it is complete. The log has the last word: this index may lag, or be deleted.
_KEYS = "ledger-keys"
_CHECKPOINT = "checkpoint"
_PAGE_ENTRIES = 200


class Ledger:
    """Appends to the ledger from any node. It needs neither the projector nor its indexes.

    `on_append` is called once the log has grown.
    """

    def __init__(self, store: Store, on_append: Callable[[], None] = lambda: None) -> None:
        self._store = store
        self._on_append = on_append
        self._lock = asyncio.Lock()
        # The stored checkpoint stays before an unreadable entry, for a newer node to index it.
        # This maps that checkpoint to how far this node has indexed what it can read.
        self._read_past: dict[Head, Head] = {}

    async def append(self, entries: Sequence[Entry]) -> None:
        """Adds, in order and in one write, the entries whose keys the ledger lacks."""
        async with self._lock:
            missing = {entry.key: entry for entry in entries}
            while missing:
                head, present = await self._find(list(missing))
                missing = {key: entry for key, entry in missing.items() if key not in present}
                # The append fails if anyone has added anything since the search.
                stored = [encode(entry) for entry in missing.values()]
                if stored and await try_append(self._store, LEDGER, head, stored):
                    self._on_append()
                    return

    async def index_keys(self) -> None:
        """Bring the index up to the log's head now, which the next append would do."""
        (checkpoint,) = await self._store.get(_KEYS, [_CHECKPOINT])
        await self._index_tail(_head_in(checkpoint), set())

    async def forget_keys(self) -> None:
        """Index the log anew, after it was rewritten: a rename's key holds the name."""
        await self._store.delete_index(_KEYS)
        await self._index_tail(EMPTY, set())

    async def _find(self, keys: Sequence[str]) -> tuple[Head, set[str]]:
        """The head at which the log lacks the other keys, if any, and those that it holds."""
        checkpoint, *rows = await self._store.get(_KEYS, [_CHECKPOINT, *keys])
        indexed = {row.member: _head_in(row) for row in rows if row}
        # After a failover, a row can tell of an entry that the log has lost.
        held = {x for x in set(indexed.values()) if await self._store.read(LEDGER, x, 1)}
        present = {key for key, seen_at in indexed.items() if seen_at in held}
        if len(present) == len(keys):
            return EMPTY, present
        head, recent = await self._index_tail(_head_in(checkpoint), set(keys))
        return head, present | recent

    async def _index_tail(self, checkpoint: Head, wanted: set[str]) -> tuple[Head, set[str]]:
        """Indexes what follows the checkpoint. Gives the log's head, and the wanted keys met."""
        head, met = self._read_past.get(checkpoint, checkpoint), set[str]()
        while True:
            page = await self._store.read(LEDGER, head, _PAGE_ENTRIES)
            if page is None:
                checkpoint, head, met, self._read_past = EMPTY, EMPTY, set(), {}
                continue
            keys = [key for stored in page.entries if (key := _key_of(stored))]
            met |= wanted.intersection(keys)
            if head == checkpoint and len(keys) == len(page.entries):
                checkpoint = page.head
            if page.entries:
                rows = [_row(key, page.head) for key in keys]
                await self._store.put(_KEYS, [*rows, _row(_CHECKPOINT, checkpoint)])
            head = page.head
            self._read_past = {checkpoint: head}
            if not page.more:
                return head, met


def _key_of(stored: bytes) -> str | None:
    try:
        return decode(stored).key
    except UnreadableEntry:
        return None


def _row(member: str, head: Head) -> Row:
    return Row(member, 0, msgspec.msgpack.encode(head))


def _head_in(row: Row | None) -> Head:
    return msgspec.msgpack.decode(row.value, type=Head) if row else EMPTY
