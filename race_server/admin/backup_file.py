"""Writes and reads the file of a backup.

A backup is a gzipped run of MessagePack arrays: `["skippy-backup", 1]`, then `[name, entries]` for
each log, and then `[number of logs]`.
"""

import contextlib
import gzip
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgpack
import msgspec

from race_server.support.private_files import sync_folder, writing_whole

BACKUP_FORMAT = "skippy-backup"
BACKUP_VERSION = 1

Log = tuple[str, Sequence[bytes]]


class BackupError(Exception):
    """The message is one line for an operator."""


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Callable[[Log], None]]:
    """Gives a function that adds a log. The file appears, for its owner alone, once it is whole."""
    if path.exists() and not _may_be_replaced(path):
        raise BackupError(f"{path} exists and is no backup: choose another name")
    count = 0
    with (
        writing_whole(path.resolve()) as file,
        gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as zipped,
    ):

        def add(log: Log) -> None:
            nonlocal count
            count += 1
            zipped.write(msgpack.packb(log))

        zipped.write(msgpack.packb((BACKUP_FORMAT, BACKUP_VERSION)))
        yield add
        zipped.write(msgpack.packb((count,)))
    with contextlib.suppress(OSError):  # Windows and some file systems sync no folder
        sync_folder(path.resolve().parent)


def _may_be_replaced(path: Path) -> bool:
    """An earlier backup, or an empty file such as `mktemp` makes."""
    try:
        return path.is_file() and (not path.stat().st_size or bool(next(_values(path))))
    except BackupError:
        return False


def read_logs(path: Path) -> Iterator[Log]:
    """Raises `BackupError` for a foreign, newer or damaged file, perhaps only at its end."""
    values = _values(path)
    next(values)
    for count, value in enumerate(values):
        # Reading on to the end is what makes gzip compare its checksum.
        if value == [count] and not list(values):
            return
        try:
            yield msgspec.convert(value, tuple[str, list[bytes]], builtin_types=[bytes])
        except msgspec.ValidationError:
            break
    raise BackupError(f"{path} is cut off or damaged")


def _values(path: Path) -> Iterator[Any]:
    """The header first, once it is checked."""
    advice = "if a download has unpacked it, gzip it again"
    foreign, recognised = BackupError(f"{path} is not a Skippy Race backup ({advice})"), False
    try:
        with gzip.open(path) as file:
            # Tells a foreign file now: the first read of a short backup meets its checksum too.
            recognised = BACKUP_FORMAT.encode() in file.peek(32)[:32]
            values = msgpack.Unpacker(file, read_size=4096, max_buffer_size=2**31 - 1)
            match header := next(values, None):
                case [str(name), int(version)] if name == BACKUP_FORMAT:
                    if version > BACKUP_VERSION:
                        raise BackupError(f"{path} needs a newer version of Skippy Race")
                case _:
                    raise foreign
            yield header
            yield from values
    except (EOFError, zlib.error):
        raise BackupError(f"{path} is cut off or damaged") from None
    except (gzip.BadGzipFile, ValueError, msgpack.UnpackException):
        raise (BackupError(f"{path} is cut off or damaged") if recognised else foreign) from None
