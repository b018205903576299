"""Moves logs to the archive. It keeps no state, so any node can, and a crash loses nothing."""

import random
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import cast

from race_server.store import EMPTY, LogTrimmed, Store, StoreError
from race_server.store.archive import ArchiveError, CopyMissing
from race_server.store.archive.files import ArchiveFiles, Copy
from race_server.store.archive.store import ArchivedStore, history_of
from race_server.support import logger
from race_server.support.clock import Clock

# Gives those of the codes whose logs have been at rest since a time.
AtRest = Callable[[Store, Sequence[str], int], Awaitable[list[str]]]

_CODES_AT_ONCE = 200
_PAGE_ENTRIES = 1_000
# Milliseconds between sweeps, at most.
_LONGEST_PAUSE = 300_000
# Looking for logs is a scan of the store, and may take up this share of the time.
_SCAN_SHARE = 0.05


async def move_to_archive(store: Store, files: ArchiveFiles, log: str) -> bool:
    """Copy a log, read the copy back, and only then trim the log. `store` is the bare one.

    This is safe for any log at any time. False if it changed meanwhile, or has nothing to move.
    """
    copy = await _copy_of(store, files, log)
    if copy is None:
        return False
    await files.save(copy)
    if await store.trim(log, copy.head):
        await files.delete_contained(copy)
        return True
    if await history_of(store, files, log) != copy.history:  # rewritten or deleted meanwhile
        await files.delete_histories(log, [copy.history])
    return False


async def _copy_of(store: Store, files: ArchiveFiles, log: str) -> Copy | None:
    copy = Copy.empty(log)
    try:
        page = await store.read(log, EMPTY, _PAGE_ENTRIES)
    except LogTrimmed as trimmed:
        page = await store.read(log, trimmed.head, _PAGE_ENTRIES)
        if page and page.entries:
            earlier = await files.load(log, trimmed.head)
            copy.entries += earlier.entries[: trimmed.head.length]
            copy.marks += earlier.marks[: trimmed.head.length]
    while page and page.entries:
        copy.marks += await store.marks(log, len(copy.entries) + 1, page.head.length)
        copy.entries += page.entries
        if len(copy.marks) != page.head.length or copy.head != page.head:
            return None
        if not page.more:
            return copy
        page = await store.read(log, page.head, _PAGE_ENTRIES)
    return None


class Archiver:
    """Sweeps the store for logs that have been at rest for `after` milliseconds.

    `kinds` has the rule for each prefix of log names. A log that is appended to after it has
    moved has entries in the store again, and so a later sweep finds it.
    """

    def __init__(
        self, store: ArchivedStore, clock: Clock, after: int, kinds: Mapping[str, AtRest]
    ) -> None:
        assert store.files
        self._store, self._live, self._files = cast("Store", store), store.live, store.files
        self._clock = clock
        self._after = after
        self._kinds = kinds
        self._swept_at: int | None = None
        self._scan_again_at = 0.0

    async def sweep_when_due(self) -> None:
        """Call it every second or so. A sweep that raised is repeated at the next call."""
        now, pause = self._clock(), min(self._after // 4, _LONGEST_PAUSE)
        if self._swept_at is None:
            await self._files.prepare()
        elif now < self._swept_at + pause:
            return
        if time.monotonic() >= self._scan_again_at:
            await self._sweep(now - self._after)
            self._swept_at = now

    async def _sweep(self, since: int) -> None:
        began = time.monotonic()
        found = {
            prefix: [name async for name in self._live.log_names(prefix, trimmed=False)]
            for prefix in self._kinds
        }
        self._scan_again_at = began + (time.monotonic() - began) / _SCAN_SHARE
        for prefix, names in found.items():
            # Nodes that sweep at once then seldom meet on a log.
            random.shuffle(names)
            for start in range(0, len(names), _CODES_AT_ONCE):
                codes = [x.removeprefix(prefix) for x in names[start : start + _CODES_AT_ONCE]]
                for code in await self._kinds[prefix](self._store, codes, since):
                    await self._move(prefix + code)

    async def _move(self, log: str) -> None:
        """One log that can't be moved keeps no other back."""
        try:
            if await move_to_archive(self._live, self._files, log):
                logger.info("log archived", log=log)
        except CopyMissing as error:
            logger.warning("a log can't be archived", log=log, reason=str(error))
        except ArchiveError:
            raise
        except StoreError:
            # It is damaged or another node has just trimmed it, unless the store is away.
            await self._live.heads([log])
