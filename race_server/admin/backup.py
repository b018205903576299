"""Copying every log of a store into a file. Indexes are left out: a restore rebuilds them."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from race_server.admin.backup_file import BackupError, read_logs, writing
from race_server.admin.rebuilding import Progress
from race_server.admin.salvage import Losses
from race_server.admin.snapshot import Snapshot
from race_server.store import Store
from race_server.support.private_files import writing_whole


class BackedUp(NamedTuple):
    """`earlier` is a copy of the replaced backup, kept if it has a log that is now lost."""

    logs: int
    losses: Losses
    earlier: Path | None


async def back_up(store: Store, path: Path, progress: Progress) -> BackedUp:
    snapshot, count, earlier = Snapshot(store, progress), 0, None
    with writing(path) as add:
        async for log in snapshot.logs():
            add(log)
            count += 1
        if not count:
            reason = "none of its logs can be read" if snapshot.losses.logs else "it is empty"
            raise BackupError(f"there is nothing to back up in the {store.description}: {reason}")
        # A nightly backup must not replace the last copy of what has been lost since.
        if snapshot.losses.logs and _holds_any(path, snapshot.losses.logs):
            earlier = _set_aside(path)
    return BackedUp(count, snapshot.losses, earlier)


def _holds_any(path: Path, names: set[str]) -> bool:
    with suppress(FileNotFoundError, BackupError):
        return any(name in names for name, _ in read_logs(path))
    return False


def _set_aside(path: Path) -> Path:
    """Copies a file to a name that ends in the time at which it was written, and gives that."""
    written = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    copy = path.with_name(f"{path.name}.{written:%Y%m%dT%H%M%SZ}")
    with path.open("rb") as source, writing_whole(copy) as file:
        shutil.copyfileobj(source, file)
    return copy
