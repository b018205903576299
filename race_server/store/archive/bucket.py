"""Files in a folder or under an S3 prefix, behind the same four calls."""

import asyncio
import contextlib
import os
import re
from collections.abc import AsyncIterator
from pathlib import Path

import obstore
from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from race_server.store.archive.errors import ArchiveError

# Seconds. A player may be waiting for a read, and nobody waits for a write.
_READ_TIMEOUT = 4
_WRITE_TIMEOUT = 30


class Bucket:
    """`location` is one that `checked_location` gave. Each call raises `ArchiveError`."""

    def __init__(self, location: str) -> None:
        self.location = location
        self._folder = None if location.startswith("s3://") else Path(location)
        self._opened: LocalStore | S3Store | None = None

    async def get(self, path: str) -> bytes | None:
        async with self._reaching(_READ_TIMEOUT) as objects:
            try:
                return bytes(await (await obstore.get_async(objects, path)).bytes_async())
            except FileNotFoundError:
                return None

    async def put(self, path: str, content: bytes) -> None:
        """The file appears whole or not at all, and is on disk when this returns."""
        async with self._reaching(_WRITE_TIMEOUT) as objects:
            await obstore.put_async(objects, path, content, use_multipart=False)
            if self._folder:
                await asyncio.to_thread(_sync, self._folder, Path(path))

    async def paths(self, folder: str) -> list[str]:
        async with self._reaching(_READ_TIMEOUT) as objects:
            return [each["path"] for each in await obstore.list(objects, folder).collect_async()]

    async def delete(self, path: str) -> None:
        async with self._reaching(_WRITE_TIMEOUT) as objects:
            with contextlib.suppress(FileNotFoundError):
                await obstore.delete_async(objects, path)

    @contextlib.asynccontextmanager
    async def _reaching(self, timeout: float) -> AsyncIterator[LocalStore | S3Store]:
        try:
            async with asyncio.timeout(timeout):
                # Not before the first use, so that a server starts while its archive is down.
                self._opened = self._opened or await asyncio.to_thread(self._open)
                yield self._opened
        except (BaseError, OSError, ValueError) as error:
            reason = self._reason(error)
            raise ArchiveError(f"the archive {self.location} failed: {reason}") from None

    def _open(self) -> LocalStore | S3Store:
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            return LocalStore(self._folder, automatic_cleanup=True)
        return S3Store.from_url(
            self.location,
            # Plain HTTP is used only if the operator's endpoint says http://.
            client_options={"allow_http": True},
            retry_config={"max_retries": 2},
        )

    def _reason(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return "it gave no answer"
        if isinstance(error, FileExistsError):
            return "it is a file, not a folder"
        if self._folder:
            return str(error).partition("\n")[0]
        # The library's text quotes the endpoint and the answer, and either can hold credentials.
        if said := re.search(
            r"<Code>(\w+)</Code>|status code: (\d{3})(?!.*<Code>)", str(error), re.S
        ):
            return f"S3 answered {said[1] or said[2]}"
        return "S3 can't be reached: check the AWS_ variables for its endpoint, region and keys"


def _sync(folder: Path, path: Path) -> None:
    """Flush a file and the folders that name it, which the library leaves to the system."""
    on_windows = os.name == "nt"  # it syncs no folder, and only a file that is open for writing
    for each in (path,) if on_windows else (path, *path.parents):
        descriptor = os.open(folder / each, os.O_RDWR if on_windows else os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
