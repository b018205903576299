"""Joins a store and its archive into one `Store`, so that no reader need know where a log is."""

from collections.abc import Sequence
from typing import Any, cast

from race_server.store import EMPTY, Head, LogTrimmed, Page, Row, Store, StoreDamaged
from race_server.store.archive import CopyMissing, NoArchive, checked_location
from race_server.store.archive.files import ArchiveFiles
from race_server.store.base import Change


class ArchivedStore:
    """Reads trimmed entries from `files`, and leaves all else to `live`.

    The store keeps each log's name and head. So appending, listing and asking whether a code is
    taken never touch the archive.

    Another store, such as one restored from this one's backup, may keep logs of the same names in
    the same archive. Its logs have other histories, so only files of a known history are deleted.
    """

    def __init__(self, live: Store, files: ArchiveFiles | None) -> None:
        self.live = live
        self.files = files

    def __getattr__(self, name: str) -> Any:
        return getattr(self.live, name)

    async def read(self, log: str, after: Head = EMPTY, limit: int = 500) -> Page | None:
        try:
            return await self.live.read(log, after, limit)
        except LogTrimmed as trimmed:
            if self.files is None:
                raise NoArchive(log) from None
            head = trimmed.head
        try:
            copy = await self.files.load(log, head)
        except CopyMissing:
            # A scrub or retention may have deleted the file since the store answered.
            if await _trimmed_up_to(self.live, log) == head:
                raise
            return await self.read(log, after, limit)
        page = copy.page(after, min(after.length + limit, head.length))
        if page is None or page.head != head:
            return page
        rest = await self.read(log, head, limit - len(page.entries))
        return rest and rest._replace(entries=[*page.entries, *rest.entries])

    async def rewrite(
        self, log: str, head: Head, changes: Sequence[Change], *, keep_marks: bool = False
    ) -> bool:
        """Follow it with `delete_old_copies`, once a failover can no longer undo it."""
        if not keep_marks:
            await self._retire_history(log)
        return await self.live.rewrite(log, head, changes, keep_marks=keep_marks)

    async def delete_log(self, log: str) -> None:
        """If this raises, call it again: the log can be gone while its files are still there."""
        if self.files is None and await is_archived(self.live, log):
            raise NoArchive(log)
        if self.files:
            await self._retire_history(log)
        await self.live.delete_log(log)
        await self.delete_old_copies(log)

    async def delete_old_copies(self, log: str) -> list[str]:
        """Deletes this store's files of a log's earlier histories. Gives other stores' files."""
        index = _retired(log)
        # In this order, so that the history that another rewrite has just made is never deleted.
        retired = {int(row.member) for row in await self.live.rows(index)}
        current, others = None, {}
        if self.files:
            current = await history_of(self.live, self.files, log)
            retired.discard(current)
            others = await self.files.delete_histories(log, retired)
        if retired:
            await self.live.remove(index, list(map(str, retired)))
        return [path for path, history in others.items() if history != current]

    async def _retire_history(self, log: str) -> None:
        """Notes it as this store's while the log still shows it, so that a crash leaves no file."""
        try:
            history = await history_of(self.live, self.files, log)
        except (CopyMissing, StoreDamaged):
            history = (await _trimmed_up_to(self.live, log) or EMPTY).mark
        if history:
            await self.live.put(_retired(log), [Row(str(history), 0)], even_if_full=True)


async def history_of(live: Store, files: ArchiveFiles | None, log: str) -> int:
    """As `Copy.history`, of the log as it is now. 0 for one that is gone."""
    try:
        page = await live.read(log, EMPTY, 1)
    except LogTrimmed as trimmed:
        if files is None:
            raise NoArchive(log) from None
        return (await files.load(log, trimmed.head)).history
    return page.head.mark if page else 0


def _retired(log: str) -> str:
    """The index of a log's deleted or rewritten histories, each known by its first entry's mark."""
    return f"retired:{log}"


def with_archive(live: Store, location: str | None) -> Store:
    """`location` is as for `--archive`. Without one, an archived log raises `NoArchive`."""
    files = ArchiveFiles(checked_location(location)) if location else None
    return cast("Store", ArchivedStore(live, files))


async def is_archived(store: Store, log: str) -> bool:
    """Whether the log's start is in the archive. Only the store is asked."""
    live = store.live if isinstance(store, ArchivedStore) else store
    return await _trimmed_up_to(live, log) is not None


async def _trimmed_up_to(live: Store, log: str) -> Head | None:
    try:
        await live.read(log, limit=1)
    except LogTrimmed as trimmed:
        return trimmed.head
    except StoreDamaged:
        pass
    return None
