"""Changes entries of a log that may be in use, or in the archive. Only moderation does this."""

import asyncio
import random
from collections.abc import Callable, Sequence

from race_server.store import Store, StoreError
from race_server.store.archive.archiver import first_mark, move_to_archive
from race_server.store.archive.store import ArchivedStore, is_archived
from race_server.store.base import Change
from race_server.store.small_logs import read_whole

# Gives as many entries as it gets, and changes none of its own output.
Edit = Callable[[Sequence[bytes]], Sequence[bytes]]

_TRIES = 20


async def rewrite_log(store: Store, log: str, edit: Edit, *, keep_marks: bool = False) -> bool:
    """Apply `edit` until the log, with all that was appended meanwhile, needs no more change.

    Gives whether anything changed. Call `forget_old_copies` afterwards, even if nothing did.
    """
    changed = False
    for _ in range(_TRIES):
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


async def forget_old_copies(store: Store, log: str) -> None:
    """Leave a moment after the rewrite: a failover that undid it would need those copies."""
    if isinstance(store, ArchivedStore) and store.files:
        await store.files.delete_drafts(log)
        # In this order, so that a copy from after another rewrite is never taken for an old one.
        copies = await store.files.first_marks(log)
        current = await first_mark(store.live, store.files, log)
        for head, mark in copies.items():
            if mark != current:
                await store.files.delete(log, head)
