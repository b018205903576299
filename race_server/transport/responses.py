"""The kinds of HTTP response that handlers give, and the headers that all of them carry."""

import hashlib
import re
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path, PurePath

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import NotModifiedResponse, StaticFiles
from starlette.types import Scope

DEFAULT_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'; "
        "manifest-src 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}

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


def plain(
    text: str, status: int = HTTPStatus.OK, headers: Mapping[str, str] | None = None
) -> Response:
    """One line of text."""
    return PlainTextResponse(f"{text}\n", status, headers)


def revalidated(request: Request, body: bytes, media_type: str) -> Response:
    """A generated document that browsers may keep, but must ask about: 304 if they have it.

    Starlette does this only for files.
    """
    etag = f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'
    response = Response(
        body, headers={"ETag": etag, "Cache-Control": "no-cache"}, media_type=media_type
    )
    if etag in ",".join(request.headers.getlist("If-None-Match")):
        return NotModifiedResponse(response.headers)
    return response


class BuiltFiles(StaticFiles):
    """A folder of built files, which browsers may keep for good if their names have a hash."""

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
