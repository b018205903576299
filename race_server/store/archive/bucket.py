"""Files in a folder or under an S3 prefix, behind the same calls.

The server needs to list, get, put and delete under the prefix. It reads these variables:

| Variable | Meaning |
|---|---|
| `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY` | The keys; else the machine's role is used. |
| `AWS_REGION` | The bucket's region. |
| `AWS_ENDPOINT_URL` | The address of a service other than Amazon's, with `https://` or `http://`. |
"""

import asyncio
import contextlib
import os
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

import obstore
from obstore.exceptions import BaseError
from obstore.store import S3Store

from race_server.store.archive import ArchiveError
from race_server.support import private_files

# Seconds. A player may be waiting for a read, and nobody waits for a write.
_READ_TIMEOUT = 4
_WRITE_TIMEOUT = 30

_OURS = r"(match|party)(/[^/]+(/\d+-\d+\.msgpack\.gz(#\w+)?)?)?"


class Folder:
    """Local files, which only their owner can read. These calls block."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def prepare(self) -> None:
        private_files.make_folder(self._root)
        private_files.protect(self._root, _OURS)

    def get(self, path: str) -> bytes:
        # A mistyped or unmounted folder must not make each of its logs look lost for good.
        if not self._root.exists():
            raise OSError("there is no such folder")
        return (self._root / path).read_bytes()

    def put(self, path: str, content: bytes) -> None:
        folders = [self._root / each for each in reversed(Path(path).parents)]
        for folder in folders:
            private_files.make_folder(folder)
        private_files.write_whole(self._root / path, content)
        if os.name == "posix":
            self._hand_to_owner([*folders[1:], self._root / path])
            for folder in folders:
                private_files.sync_folder(folder)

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


class Bucket:
    """`location` is one that `checked_location` gave. Each call raises `ArchiveError`."""

    def __init__(self, location: str) -> None:
        self.location = location
        self._is_local = not location.startswith("s3://")
        self._opened: Folder | S3Store | None = Folder(Path(location)) if self._is_local else None

    async def prepare(self) -> None:
        """Make the folder and close it to other users, or see that S3 answers."""
        if isinstance(self._opened, Folder):
            async with self._reaching(_WRITE_TIMEOUT):
                await asyncio.to_thread(self._opened.prepare)
        await self.paths("none")

    async def get(self, path: str) -> bytes | None:
        async with self._reaching(_READ_TIMEOUT) as place:
            try:
                if isinstance(place, Folder):
                    return await asyncio.to_thread(place.get, path)
                return bytes(await (await obstore.get_async(place, path)).bytes_async())
            except FileNotFoundError:
                return None

    async def put(self, path: str, content: bytes) -> None:
        """The file appears whole or not at all, and is on disk when this returns."""
        async with self._reaching(_WRITE_TIMEOUT) as place:
            if isinstance(place, Folder):
                await asyncio.to_thread(place.put, path, content)
            else:
                await obstore.put_async(place, path, content, use_multipart=False)

    async def paths(self, folder: str) -> list[str]:
        async with self._reaching(_READ_TIMEOUT) as place:
            if isinstance(place, Folder):
                return await asyncio.to_thread(place.paths, folder)
            return [each["path"] for each in await obstore.list(place, folder).collect_async()]

    async def delete(self, path: str) -> None:
        async with self._reaching(_WRITE_TIMEOUT) as place:
            with contextlib.suppress(FileNotFoundError):
                if isinstance(place, Folder):
                    await asyncio.to_thread(place.delete, path)
                else:
                    await obstore.delete_async(place, path)

    @contextlib.asynccontextmanager
    async def _reaching(self, timeout: float) -> AsyncIterator[Folder | S3Store]:
        try:
            async with asyncio.timeout(timeout):
                # Not before the first use, so that a server starts while its archive is down.
                self._opened = self._opened or await asyncio.to_thread(self._open_s3)
                yield self._opened
        except (BaseError, OSError, ValueError) as error:
            reason = self._reason(error)
            raise ArchiveError(f"the archive {self.location} failed: {reason}") from None

    def _open_s3(self) -> S3Store:
        return S3Store.from_url(
            self.location,
            # Plain HTTP is used only if the operator's endpoint says http://.
            client_options={"allow_http": True},
            retry_config={"max_retries": 2},
        )

    def _reason(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return "it gave no answer"
        if isinstance(error, FileExistsError | NotADirectoryError):
            return "it is a file, not a folder"
        if self._is_local:
            return str(error)
        # The library's text quotes the endpoint and the answer, and either can hold credentials.
        if said := re.search(
            r"<Code>(\w+)</Code>|status code: (\d{3})(?!.*<Code>)", str(error), re.S
        ):
            return f"S3 answered {said[1] or said[2]}"
        return "S3 can't be reached: check the AWS_ variables for its endpoint, region and keys"
