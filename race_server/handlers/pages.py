"""Plain HTTP: the web client, QR codes, health and metrics."""

import asyncio
import gzip
import hashlib
import io
import re
import time
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs

from prometheus_client import CONTENT_TYPE_LATEST
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from race_server.modes.node import Node
from race_server.store import StoreError

WEB_CLIENT = Path(__file__).parents[2] / "clients" / "web"

PAGES = ("/", "/play", "/replay", "/daily", "/quick", "/leaderboard", "/profile")
# A match, a challenge, a series and a player.
LINKS = ("/m/", "/c/", "/s/", "/p/")

_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}
# No dot but the suffix's, so no path can lead out of the folder.
_STATIC = re.compile(
    r"/static/(?:v-[0-9a-f]{12}/)?((?:[a-z0-9_-]{1,40}/){0,4}[a-z0-9_-]{1,40}\.[a-z]{1,12})"
)
_FOR_GOOD = "public, max-age=31536000, immutable"
_SAFETY = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'; "
        "manifest-src 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Connection": "close",
}
_QR_CHARACTERS = 300
_HEALTH_SECONDS = 0.25


class Document(NamedTuple):
    content_type: str
    body: bytes
    zipped: bytes
    etag: str

    @staticmethod
    def of(content_type: str, body: bytes) -> "Document":
        etag = f'W/"{hashlib.sha256(body).hexdigest()[:16]}"'
        return Document(content_type, body, gzip.compress(body, mtime=0), etag)


def response(status: HTTPStatus, body: bytes, fields: dict[str, str]) -> Response:
    headers = Headers({**_SAFETY, "Content-Length": str(len(body)), **fields})
    return Response(status.value, status.phrase, headers, body)


def plain(status: HTTPStatus, text: str, **fields: str) -> Response:
    kind = {"Content-Type": "text/plain; charset=utf-8", "Cache-Control": "no-store"}
    return response(status, f"{text}\n".encode(), kind | fields)


class Pages:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._checking = asyncio.Lock()
        self._checked_at = -_HEALTH_SECONDS
        self._healthy = False

    async def answer(self, request: Request) -> Response:
        if request.method not in ("GET", "HEAD"):
            return plain(HTTPStatus.METHOD_NOT_ALLOWED, "Use GET or HEAD.", Allow="GET, HEAD")
        answer = await self._get(request)
        if request.method == "HEAD":
            answer.body = b""
        return answer

    async def _get(self, request: Request) -> Response:
        path, _, query = request.path.partition("?")
        if path == "/healthz":
            if await self._store_answers():
                return plain(HTTPStatus.OK, "ok")
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "The store can't be written to.")
        if path == "/metrics":
            fields = {"Content-Type": CONTENT_TYPE_LATEST}
            return response(HTTPStatus.OK, self._node.metrics.render(), fields)
        if path == "/qr.svg":
            text = parse_qs(query).get("text", [""])[0]
            if not 0 < len(text) <= _QR_CHARACTERS:
                return plain(
                    HTTPStatus.BAD_REQUEST, f"Give ?text= of 1 to {_QR_CHARACTERS} letters."
                )
            return _send(request, await asyncio.to_thread(_qr_code, text))
        if document := _client_file(path):
            versioned = path.startswith(f"/{_versioned_folder()}")
            return _send(request, document, _FOR_GOOD if versioned else "no-cache")
        return plain(HTTPStatus.NOT_FOUND, "There is no such page.")

    async def _store_answers(self) -> bool:
        """Probes that come together share one write."""
        async with self._checking:
            if time.monotonic() - self._checked_at >= _HEALTH_SECONDS:
                try:
                    await self._node.store.check()
                    self._healthy = True
                except StoreError as error:
                    self._node.runtime.store_failed(error)
                    self._healthy = False
                self._checked_at = time.monotonic()
        return self._healthy


def _client_file(path: str) -> Document | None:
    name, depth = "index.html", 0
    if found := _STATIC.fullmatch(path):
        name = found[1]
    elif path.startswith(LINKS) and re.fullmatch(r"/./[^/]+/?", path):
        depth = path.count("/") - 1
    elif path not in PAGES:
        return None
    file = WEB_CLIENT / name
    if file.suffix not in _TYPES or not file.is_file():
        return None
    return _read(file, file.stat().st_mtime_ns, depth, _versioned_folder())


def _versioned_folder() -> str:
    """It changes with any file, so a browser can keep them all and a reload costs one request."""
    return _hash_client(int(time.monotonic()))


@lru_cache(maxsize=1)
def _hash_client(_second: int) -> str:
    digest = hashlib.sha256()
    for file in sorted(WEB_CLIENT.rglob("*")):
        if file.suffix in _TYPES:
            digest.update(file.read_bytes())
    return f"static/v-{digest.hexdigest()[:12]}/"


@lru_cache(maxsize=256)
def _read(file: Path, _modified: int, depth: int, folder: str) -> Document:
    """A relative base keeps the page working under any sub-path of a proxy."""
    body = file.read_bytes()
    if file.suffix == ".html":
        body = body.replace(b'="static/', f'="{folder}'.encode())
    if depth:
        body = body.replace(b'<base href="./">', b'<base href="%s">' % (b"../" * depth))
    return Document.of(_TYPES[file.suffix], body)


@lru_cache(maxsize=256)
def _qr_code(text: str) -> Document:
    import segno  # slow to load, and many servers never draw one

    image = io.BytesIO()
    segno.make(text, micro=False).save(image, kind="svg", border=2, light="#fff", omitsize=True)
    return Document.of(_TYPES[".svg"], image.getvalue())


def _send(request: Request, document: Document, caching: str = "no-cache") -> Response:
    fields = {"ETag": document.etag, "Cache-Control": caching, "Vary": "Accept-Encoding"}
    if document.etag in ",".join(request.headers.get_all("If-None-Match")):
        unchanged = response(HTTPStatus.NOT_MODIFIED, b"", fields)
        del unchanged.headers["Content-Length"]
        return unchanged
    fields["Content-Type"] = document.content_type
    if "gzip" in ",".join(request.headers.get_all("Accept-Encoding")):
        return response(HTTPStatus.OK, document.zipped, fields | {"Content-Encoding": "gzip"})
    return response(HTTPStatus.OK, document.body, fields)
