"""Filling a store from a backup. Each step is safe to repeat, so a restore can be run again."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.refusal import Refusal
from race_server.admin.backup_file import BackupError, Log, read_logs
from race_server.admin.moderation.scrub import Leftovers, Scrub
from race_server.admin.rebuilding import Progress, rebuild
from race_server.admin.rewinding import Rewinder
from race_server.club.finished import FinishedMatch
from race_server.club.identity_rows import IdentityRows
from race_server.club.indexes import Indexes
from race_server.matches.match_log import MATCH_LOG
from race_server.runtime.server_log import SERVER_LOG, find_secret, read_secret
from race_server.store import EMPTY, Append, Head, Row, Store, StoreError
from race_server.store.archive.archiver import move_to_archive
from race_server.store.archive.store import ArchivedStore
from race_server.store.raw_logs import read_whole
from race_server.support.clock import wall_clock
from race_server.support.limits import ARCHIVE_AFTER_SECONDS

# Has a row for each backup that was restored here, by its digest, whose score is one of these.
_RESTORES = "restores"
_COPYING, _COPIED, _DONE = range(3)
# Few enough for one call to end well within the store's time-out.
_ENTRIES_AT_ONCE = 5_000


class Restored(NamedTuple):
    """How many of a backup's logs were `added` whole, `completed`, or `left_alone` in the store.

    `unreadable` has the codes whose logs were stored as they are, and can't be played.
    `not_purged` is as in `Leftovers`.
    """

    added: int
    completed: int
    left_alone: int
    unreadable: list[str]
    not_purged: str | None


async def restore(store: Store, path: Path, progress: Progress) -> Restored:
    """Fills an empty store, or one with a part of this backup, and makes it ready to serve."""
    rewinder, total, secret = Rewinder(), 0, None
    # The whole file is read before anything is written.
    for name, entries in read_logs(path):
        rewinder.note((name, entries))
        total += 1
        await asyncio.sleep(0)  # so that Ctrl+C is heard
        if name == SERVER_LOG and entries:
            secret = read_secret(entries[-1])
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    (earlier,) = await store.get(_RESTORES, [digest])
    if not earlier and (secret is None or await find_secret(store) != secret):
        await _require_unused(store)

    present = {name async for name in store.log_names()}
    if earlier and earlier.score >= _COPIED:
        # A scrub or a server may have changed these logs since, and they stay as they are.
        logs = (log for log in read_logs(path) if log[0] not in present)
    else:
        # Before the store is marked, so that a refusal leaves it as it was.
        for log in read_logs(path) if present else ():
            if log[0] in present:
                await _require_same_start(store, rewinder.rewound(log))
        await store.put(_RESTORES, [Row(digest, _COPYING)])
        logs = (log for log in read_logs(path))
    batch: list[Log] = []
    size = added = completed = 0
    for done, (name, entries) in enumerate(map(rewinder.rewound, logs), 1):
        added += name not in present
        if name in present:
            completed += await _complete(store, (name, entries))
        elif name == SERVER_LOG or len(entries) > _ENTRIES_AT_ONCE:
            await _complete(store, (name, entries))
        elif entries:
            batch.append((name, entries))
            size += len(entries)
        if size > _ENTRIES_AT_ONCE:
            await _add(store, batch)
            batch, size = [], 0
        progress(done, total)
    await _add(store, batch)
    await store.put(_RESTORES, [Row(digest, _COPIED)])

    _, unreadable = await rebuild(store, progress)
    # A scrub that was under way ends here, so that no node ever serves an erased name.
    orders = await IdentityRows(await Indexes.current(store)).backlog()
    leftovers = await Scrub(store, orders, progress).run() if orders else Leftovers()
    # This restore also completes any earlier one that was cut off.
    begun = {digest, *(row.member for row in await _unfinished(store))}
    await store.put(_RESTORES, [Row(each, _DONE) for each in begun])
    return Restored(added, completed, total - added - completed, unreadable, leftovers.not_purged)


async def require_fully_restored(store: Store) -> None:
    """Refuses a half-restored store, where a node would overwrite the logs still to come."""
    if await _unfinished(store):
        raise StoreError(
            f"a restore into the {store.description} has not finished: run skippy restore again"
        )


async def _unfinished(store: Store) -> list[Row]:
    return await store.rows(_RESTORES, up_to=_COPIED)


async def _require_unused(store: Store) -> None:
    async for name in store.log_names():
        if name != SERVER_LOG:
            raise BackupError("that store holds another server's data: restore into a new one")
    # A server was started here, and nobody has used it.
    await store.delete_log(SERVER_LOG)


async def _require_same_start(store: Store, log: Log) -> None:
    name, entries = log
    stored = (await read_whole(store, name)).entries
    if any(ours != theirs for ours, theirs in zip(entries, stored, strict=False)):
        raise BackupError(
            f"the log {name} in that store differs from the backup's: restore into a new store"
        )


async def _add(store: Store, logs: Sequence[Log]) -> None:
    if logs:
        await _append(store, [Append(name, EMPTY, entries) for name, entries in logs])
    for log in logs:
        await _archive_if_old(store, log)


async def _complete(store: Store, log: Log) -> bool:
    """Adds what the store lacks of a log, and gives whether it lacked any. The rest stays."""
    name, entries = log
    (head,) = await store.heads([name])
    head = head or EMPTY
    starts = range(head.length, len(entries), _ENTRIES_AT_ONCE)
    for start in starts:
        some = entries[start : start + _ENTRIES_AT_ONCE]
        (head,) = await _append(store, [Append(name, head, some)])
    await _archive_if_old(store, log)
    return bool(starts)


async def _append(store: Store, appends: Sequence[Append]) -> list[Head]:
    heads = []
    for outcome in await store.append(appends):
        if isinstance(outcome, StoreError):
            raise outcome
        if not isinstance(outcome, Head):
            raise BackupError("something else is writing to that store: stop it, and restore again")
        heads.append(outcome)
    return heads


async def _archive_if_old(store: Store, log: Log) -> None:
    """Moves a match that a server would archive, since years of them may not fit into the store."""
    name, entries = log
    if isinstance(store, ArchivedStore) and store.files and name.startswith(MATCH_LOG.prefix):
        with suppress(Refusal):
            race = MATCH_LOG.folded(map(MATCH_LOG.decode, entries))
            since = FinishedMatch.of(race).retained_from if race and race.info.finish else None
            if since is not None and since <= wall_clock() - ARCHIVE_AFTER_SECONDS * 1000:
                await move_to_archive(store.live, store.files, name)
