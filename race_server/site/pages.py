"""What browsers load: the web client's page and files, and QR codes for invitations."""

import asyncio
import base64
import hashlib
import io
import re
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from race_server.site.previews import Previews
from race_server.transport.responses import DEFAULT_HEADERS, BuiltFiles, revalidated

WEB_CLIENT = Path(__file__).parents[2] / "clients" / "web" / "dist"

_QR_CHARACTERS = 300
_POLICY = "Content-Security-Policy"


class WebClient:
    """Serves the web client, which is one page for all its paths, and the files that it names."""

    def __init__(self, previews: Previews) -> None:
        self._previews = previews
        self.files = BuiltFiles(WEB_CLIENT)
        self._index = WEB_CLIENT / "index.html"

    async def page(self, request: Request) -> Response:
        """The page names its files by their hashes, so a reload costs one request.

        Its base leads to the root by a relative path, which holds under any sub-path of a proxy.
        """
        try:
            html = await asyncio.to_thread(self._index.read_text, "utf-8")
        except FileNotFoundError:
            reason = "The web client is not built. In this checkout, run: make web"
            raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, reason) from None
        policy = _policy_for(html)
        base = "../" * (request.scope["raw_path"].count(b"/") - 1) or "./"
        html = html.replace('<base href="./">', f'<base href="{base}">')
        # Last, so that nothing in a player's name is taken for a part of the page.
        html = html.replace("<!-- preview -->", await self._previews.tags(request))
        response = revalidated(request, html.encode(), "text/html")
        # A 304 needs it too: its headers replace those that the browser has kept.
        response.headers[_POLICY] = policy
        return response

    async def service_worker(self, request: Request) -> Response:
        """It is served at the root, since it may answer only for addresses under its own."""
        return await self.files.get_response("sw.js", request.scope)


@lru_cache(maxsize=1)
def _policy_for(html: str) -> str:
    """The usual policy, which also allows the script that stands in the page itself."""
    (script,) = re.findall("<script>(.*?)</script>", html, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    allowed = "script-src 'self'"
    return DEFAULT_HEADERS[_POLICY].replace(allowed, f"{allowed} 'sha256-{digest}'")


async def qr_code(request: Request) -> Response:
    text = request.query_params.get("text", "")
    if not 0 < len(text) <= _QR_CHARACTERS:
        reason = f"Give ?text= of 1 to {_QR_CHARACTERS} letters."
        raise HTTPException(HTTPStatus.BAD_REQUEST, reason)
    return revalidated(request, await asyncio.to_thread(_draw_qr_code, text), "image/svg+xml")


@lru_cache(maxsize=256)
def _draw_qr_code(text: str) -> bytes:
    import segno  # slow to load, and many servers never draw one

    image = io.BytesIO()
    segno.make(text, micro=False).save(image, kind="svg", border=2, light="#fff", omitsize=True)
    return image.getvalue()
