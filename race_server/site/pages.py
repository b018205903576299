"""What browsers load: the web client's page and files, and QR codes for invitations."""

import asyncio
import io
from functools import lru_cache
from http import HTTPStatus
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from race_server.site.previews import Previews
from race_server.transport.responses import revalidated
from race_server.transport.static_files import VersionedFiles

WEB_CLIENT = Path(__file__).parents[2] / "clients" / "web"

_QR_CHARACTERS = 300


class WebClient:
    """Serves the web client, which is one page for all its paths, and the files that it names."""

    def __init__(self, previews: Previews) -> None:
        self._previews = previews
        self.files = VersionedFiles(WEB_CLIENT)
        self._index = WEB_CLIENT / "index.html"

    async def page(self, request: Request) -> Response:
        """The page names its files by version, so a reload costs one request.

        Its base leads to the root by a relative path, which holds under any sub-path of a proxy.
        """
        version = await self.files.version()
        base = "../" * (request.scope["raw_path"].count(b"/") - 1) or "./"
        html = await asyncio.to_thread(self._index.read_text, "utf-8")
        html = html.replace('="static/', f'="static/{version}/')
        html = html.replace('<base href="./">', f'<base href="{base}">')
        # Last, so that nothing in a player's name is taken for a part of the page.
        tags = await self._previews.tags(request, f"static/{version}/")
        html = html.replace("<!-- preview -->", tags)
        return revalidated(request, html.encode(), "text/html")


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
