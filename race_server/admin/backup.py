"""Copying every log out of a store and into another. Indexes are left out: they are rebuilt."""

from collections.abc import Sequence
from pathlib import Path

from race_server.admin.archiving import archive_if_old
from race_server.admin.backup_file import BackupError, Log, read_logs, writing
from race_server.admin.rebuilding import Progress
from race_server.club.ledger import LEDGER
from race_server.runtime.server_log import SERVER_LOG, find_secret, read_secret
from race_server.store import EMPTY, Append, Head, Store, StoreError
from race_server.store.archive.errors import CopyMissing
from race_server.store.small_logs import read_whole

# Few enough for one call to end well within the store's time-out.
_ENTRIES_AT_ONCE = 5_000


async def back_up(store: Store, path: Path, progress: Progress) -> tuple[int, list[str]]:
    """Copies every log to a file. Gives how many, and the names of those left out as damaged."""
    # The ledger goes before the matches, so that it counts none that the backup holds unfinished.
    names = [name async for name in store.log_names()]
    names.sort(key=lambda name: (name != SERVER_LOG, name != LEDGER, name))
    if not names:
        raise BackupError("there is nothing to back up: that store is empty")
    damaged = []
    with writing(path) as add:
        for done, name in enumerate(names, 1):
            try:
                add((name, (await read_whole(store, name)).entries))
            except CopyMissing:
                damaged.append(name)
            except StoreError:
                if await store.heads([name]) != [None]:
                    raise
                damaged.append(name)
            progress(done, len(names))
    return len(names) - len(damaged), damaged


async def restore(store: Store, path: Path, progress: Progress) -> int:
    """Fills an empty store, or one with a part of this backup. Gives the number of logs."""
    total = await _check_fit(store, path)
    present = {name async for name in store.log_names()}
    batch: list[Append] = []
    size = 0
    for done, (name, entries) in enumerate(read_logs(path), 1):
        if name in present or name == SERVER_LOG or len(entries) > _ENTRIES_AT_ONCE:
            await _complete(store, (name, entries))
            await archive_if_old(store, name, entries)
        else:
            batch.append(Append(name, EMPTY, entries))
            size += len(entries)
        if batch and (size > _ENTRIES_AT_ONCE or done == total):
            await _append(store, batch)
            for each in batch:
                await archive_if_old(store, each.log, each.entries)
            batch, size = [], 0
        progress(done, total)
    return total


async def _check_fit(store: Store, path: Path) -> int:
    """Read the whole file before anything is written, and give its number of logs."""
    total, secret = 0, None
    for name, entries in read_logs(path):
        total += 1
        if name == SERVER_LOG and entries:
            secret = read_secret(entries[-1])
    if secret is None or await find_secret(store) != secret:
        async for name in store.log_names():
            if name != SERVER_LOG:
                raise BackupError("that store holds another server's data: restore into a new one")
        # A server was started here, and nobody has used it.
        await store.delete_log(SERVER_LOG)
    return total


async def _complete(store: Store, log: Log) -> None:
    """Add what the store lacks of a log. What it has beyond the backup stays."""
    name, entries = log
    stored, head, _ = await read_whole(store, name)
    if any(ours != theirs for ours, theirs in zip(entries, stored, strict=False)):
        raise BackupError(f"the log {name} in that store differs from the backup's")
    for start in range(len(stored), len(entries), _ENTRIES_AT_ONCE):
        some = entries[start : start + _ENTRIES_AT_ONCE]
        (head,) = await _append(store, [Append(name, head, some)])


async def _append(store: Store, appends: Sequence[Append]) -> list[Head]:
    heads = []
    for outcome in await store.append(appends):
        if isinstance(outcome, StoreError):
            raise outcome
        if not isinstance(outcome, Head):
            raise BackupError("something else is writing to that store: stop it, and restore again")
        heads.append(outcome)
    return heads
