"""The archive's files in a local folder, which only their owner can read. These calls block."""

import os
from contextlib import suppress
from pathlib import Path

from race_server.support import private_files

_OURS = r"(match|party)(/[^/]+(/\d+-\d+\.msgpack\.gz(#\w+)?)?)?"


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root

    def prepare(self) -> None:
        private_files.make_folder(self._root)
        private_files.protect(self._root, _OURS)

    def get(self, path: str) -> bytes:
        return (self._root / path).read_bytes()

    def put(self, path: str, content: bytes) -> None:
        folders = [self._root / each for each in reversed(Path(path).parents)]
        for folder in folders:
            private_files.make_folder(folder)
        private_files.write_whole(self._root / path, content)
        if os.name == "posix":
            self._hand_to_owner([*folders[1:], self._root / path])
            for folder in folders:
                _sync(folder)

    def paths(self, folder: str) -> list[str]:
        try:
            return [f"{folder}/{each.name}" for each in (self._root / folder).iterdir()]
        except FileNotFoundError:
            return []

    def delete(self, path: str) -> None:
        file = self._root / path
        file.unlink()
        with suppress(OSError):  # the folder still has other files
            file.parent.rmdir()

    def _hand_to_owner(self, paths: list[Path]) -> None:
        """What `sudo skippy admin` writes must stay readable for the server's own user."""
        owner = self._root.stat()
        if os.geteuid() == 0 != owner.st_uid:
            for path in paths:
                os.lchown(path, owner.st_uid, owner.st_gid)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
