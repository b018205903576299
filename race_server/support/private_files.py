"""Keeps files from the machine's other users: they hold seeds, chat and tokens.

Windows has no such modes. There a file takes its folder's access list, which is private in a
user's own folders.
"""

import os
import re
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

# What the server, its archive and the terminal keep at the top of a folder that they may share.
_KNOWN = re.compile(
    r"skippy\.db.*|profiles|games|preferences|match|party|archive|.*\.backup|lost\+found"
)


def make_folder(folder: Path) -> None:
    """Create a folder and its missing parents, which only their owner can enter."""
    if not folder.parent.exists() and folder.parent != folder:
        make_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


@contextmanager
def writing_whole(path: Path, *, replace: bool = True) -> Iterator[IO[bytes]]:
    """Write a file for its owner alone. It appears whole or not at all, and is synced.

    A crash can leave a draft, whose name is the file's, then `#` and some letters.
    """
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}#")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        if replace or not path.exists():
            Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def write_whole(path: Path, content: bytes, *, replace: bool = True) -> None:
    with writing_whole(path, replace=replace) as file:
        file.write(content)


def sync_folder(folder: Path) -> None:
    """Makes the names in a folder outlast a power cut. Raises `OSError` on Windows."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def protect(folder: Path, ours: str) -> None:
    """Takes other users' access away from the paths in a folder that match the pattern `ours`.

    The folder itself is closed too, unless it is plainly in other use, as a home folder is.
    """
    with suppress(OSError):
        is_shared = folder.stat().st_mode & stat.S_ISVTX or folder.resolve() == _home()
        if not is_shared and all(_KNOWN.fullmatch(each.name) for each in folder.iterdir()):
            _close(folder)
        _protect_contents(folder, re.compile(ours), "")


def _protect_contents(folder: Path, ours: re.Pattern[str], prefix: str) -> bool:
    """Gives whether everything in the folder is ours."""
    all_ours = True
    for path in folder.iterdir():
        if not ours.fullmatch(prefix + path.name):
            all_ours = False
        # A folder is closed after its contents, so that a large archive is walked only once.
        elif _is_open(path) and (
            not path.is_dir() or _protect_contents(path, ours, f"{prefix}{path.name}/")
        ):
            _close(path)
    return all_ours


def _is_open(path: Path) -> bool:
    """Whether others have rights to a path of this user's. Another user's is theirs to change."""
    with suppress(OSError):
        status = path.stat()
        return os.name == "posix" and status.st_uid == os.geteuid() and bool(status.st_mode & 0o077)
    return False


def _close(path: Path) -> None:
    if _is_open(path):
        with suppress(OSError):  # some file systems, such as FAT, have no modes
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~0o077)


def _home() -> Path:
    return Path(os.path.expanduser("~")).resolve()  # noqa: PTH111 (`Path.home` can raise)
