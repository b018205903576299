"""The kinds of HTTP response that handlers give, and the headers that all of them carry."""

import hashlib
from collections.abc import Mapping
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.staticfiles import NotModifiedResponse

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
