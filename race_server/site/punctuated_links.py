"""Sends a link that was copied with the end of its sentence, like `/m/K7QM3X.`, to its page."""

import re
from urllib.parse import quote

from starlette.convertors import PathConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from race_server.protocol.codes import PUNCTUATION


class _Punctuated(PathConvertor):
    regex = f".*[{re.escape(PUNCTUATION)}]"


async def _redirect(request: Request) -> Response:
    last = request.scope["path"].rpartition("/")[2].rstrip(PUNCTUATION)
    query = request.scope["query_string"].decode("latin-1")
    # Relative, so that it holds under any sub-path of a proxy.
    return RedirectResponse(f"./{quote(last)}{'?' if query else ''}{query}")


register_url_convertor("punctuated", _Punctuated())
PUNCTUATED_LINKS = Route("/{path:punctuated}", _redirect)
