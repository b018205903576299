"""Serves a folder of files under paths that name its version, so browsers can keep them all."""

import asyncio
import hashlib
import math
import re
import time
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path, PurePath

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# Only these are served. The system's own table can be wrong: Windows may call scripts plain text.
_MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_VERSION = re.compile("v-[0-9a-f]{12}")
_FOR_GOOD = "public, max-age=31536000, immutable"
# How long a version is trusted before the files' sizes and times are looked at again.
_FRESH_SECONDS = 1
# Never finishes loading, so its importer shows no failure. A young page waits, or it would reload
# without pause while nodes of two versions share an address.
_RELOAD = """setTimeout(() => location.reload(), 3000 - performance.now());
await new Promise(() => {});
"""


class VersionedFiles(StaticFiles):
    """Serves each file as `NAME` and as `VERSION/NAME`.

    Under the current version a file may be cached for good, and otherwise it must be revalidated.
    A page that asks for a script of another version gets one that reloads it, since today's modules
    don't fit those that it has.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__(directory=folder, check_dir=False, follow_symlink=True)
        self._folder = folder
        self._version = ""
        self._checked_at = -math.inf
        self._checking = asyncio.Lock()

    async def version(self) -> str:
        """A name for the files' content: the same on every node, and new when any file changes."""
        async with self._checking:
            if time.monotonic() - self._checked_at >= _FRESH_SECONDS:
                self._version = await asyncio.to_thread(_version_of, self._folder)
                self._checked_at = time.monotonic()
        return self._version

    async def get_response(self, path: str, scope: Scope) -> Response:
        file = PurePath(path)
        version = file.parts[0] if file.parts else ""
        is_current = version == await self.version()
        if _VERSION.fullmatch(version):
            file = file.relative_to(version)
            if file.suffix == ".js" and not is_current:
                return Response(_RELOAD, 200, {"Cache-Control": "no-store"}, _MEDIA_TYPES[".js"])
        response = await super().get_response(str(file), scope)
        if file.suffix not in _MEDIA_TYPES or ".." in file.parts:
            raise HTTPException(HTTPStatus.NOT_FOUND)
        response.headers["Cache-Control"] = _FOR_GOOD if is_current else "no-cache"
        if response.status_code != HTTPStatus.NOT_MODIFIED:
            response.headers["Content-Type"] = _MEDIA_TYPES[file.suffix]
        return response


def _version_of(folder: Path) -> str:
    files = sorted(file for file in folder.rglob("*") if file.suffix in _MEDIA_TYPES)
    stats = ((file, file.stat()) for file in files if file.is_file())
    return _hash(tuple((file, stat.st_mtime_ns, stat.st_size) for file, stat in stats))


@lru_cache(maxsize=1)
def _hash(files: tuple[tuple[Path, int, int], ...]) -> str:
    """Times and sizes are in the argument so that files are read again only after a change."""
    digest = hashlib.sha256()
    for file, _, _ in files:
        digest.update(file.read_bytes())
    return f"v-{digest.hexdigest()[:12]}"
