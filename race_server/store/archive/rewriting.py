"""Rewrites entries of a log in their places, whether it is in the store or in the archive."""

import asyncio
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from race_server.store import Store, StoreError
from race_server.store.archive.archiver import move_to_archive
from race_server.store.archive.store import ArchivedStore, is_archived
from race_server.store.base import Change
from race_server.store.raw_logs import read_whole

_MOST_REWRITES = 20

# Gives as many entries as it gets, and changes none of its own output.
Edit = Callable[[Sequence[bytes]], Sequence[bytes]]


async def rewrite_log(store: Store, log: str, edit: Edit, *, keep_marks: bool = False) -> bool:
    """Apply `edit` until the log, with all that was appended meanwhile, needs no more change.

    Gives whether anything changed. The log may be in use, or in the archive.
    """
    changed = False
    for _ in range(_MOST_REWRITES):
        entries, head, _more = await read_whole(store, log)
        edited = await asyncio.to_thread(edit, entries)
        if list(edited) == list(entries):
            return changed
        archived = await is_archived(store, log)
        pairs = enumerate(zip(entries, edited, strict=True), 1)
        changes = [Change(at, was, now) for at, (was, now) in pairs if archived or was != now]
        if not await store.rewrite(log, head, changes, keep_marks=keep_marks):
            await asyncio.sleep(random.random() / 5)
            continue
        changed = True
        # At once, since years of one player's matches may not fit into the store.
        if archived and isinstance(store, ArchivedStore) and store.files:
            await move_to_archive(store.live, store.files, log)
    raise StoreError(f"the log {log} keeps changing while it is rewritten: try again")


def edit_of_events(
    edit: Callable[[Any], Iterable[Any]],
    decode: Callable[[bytes], Any],
    encode: Callable[[Any], bytes],
) -> Edit:
    """An entry that the edit leaves alone keeps its bytes, whichever version wrote them."""

    def on_bytes(entries: Sequence[bytes]) -> list[bytes]:
        events = list(map(decode, entries))
        return [
            entry if edited == event else encode(edited)
            for entry, event, edited in zip(entries, events, edit(events), strict=True)
        ]

    return on_bytes
