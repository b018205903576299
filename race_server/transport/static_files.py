"""Serves a folder of built files, which browsers may keep for good if their names have a hash."""

import re
from http import HTTPStatus
from pathlib import Path, PurePath

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

# Only these are served. The system's own table can be wrong: Windows may call scripts plain text.
_MEDIA_TYPES = {
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
_HASHED = re.compile(".*-[A-Z0-9]{8}")
_FOR_GOOD = "public, max-age=31536000, immutable"


class BuiltFiles(StaticFiles):
    def __init__(self, folder: Path) -> None:
        super().__init__(directory=folder, check_dir=False, follow_symlink=True)

    async def get_response(self, path: str, scope: Scope) -> Response:
        file = PurePath(path)
        response = await super().get_response(path, scope)
        if file.suffix not in _MEDIA_TYPES or ".." in file.parts:
            raise HTTPException(HTTPStatus.NOT_FOUND)
        is_hashed = _HASHED.fullmatch(file.stem)
        response.headers["Cache-Control"] = _FOR_GOOD if is_hashed else "no-cache"
        if response.status_code != HTTPStatus.NOT_MODIFIED:
            response.headers["Content-Type"] = _MEDIA_TYPES[file.suffix]
        return response
