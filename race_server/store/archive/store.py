"""Joins a store and its archive into one `Store`, so that no reader need know where a log is."""

from typing import Any, cast

from race_server.store import EMPTY, Head, LogTrimmed, Page, Store, StoreDamaged
from race_server.store.archive.errors import CopyMissing, NoArchive
from race_server.store.archive.files import ArchiveFiles
from race_server.store.archive.location import checked_location


class ArchivedStore:
    """Reads trimmed entries from `files`, and leaves all else to `live`.

    The store keeps each log's name and head. So appending, listing and asking whether a code is
    taken never touch the archive.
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

    async def delete_log(self, log: str) -> None:
        """If this raises, call it again: the log can be gone while its files are still there."""
        if self.files is None and await is_archived(self.live, log):
            raise NoArchive(log)
        await self.live.delete_log(log)
        if self.files:
            await self.files.delete_all(log)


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
