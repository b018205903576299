"""Keeps a copy of a browser's token and name in a cookie, which outlasts its script storage.

Safari erases what scripts have stored after some days without a visit, but not a cookie that the
server set. Only this route reads the cookie. The socket never does, so a page of another site
gains nothing by opening one.

Browsers send a cookie to every port of a host. So its path is this route's, which other programs
don't have, and its name differs from server to server.
"""

import base64
import re
from http import HTTPStatus
from typing import Annotated

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from race_server.runtime.server_log import Secret

IDENTITY_PATH = "/skippy-identity"

# The longest that browsers allow. Each visit starts it anew.
_LIFE_SECONDS = 400 * 24 * 3600
_BODY_BYTES = 2048
# A folder's path as a browser spells it, without what would end a cookie's attribute.
_BASE_PATH = re.compile(r"/([!-:<-~]{0,500}/)?")


class _Kept(msgspec.Struct):
    token: Annotated[str, msgspec.Meta(min_length=1, max_length=200)]
    name: str
    named: bool = False


async def identity_cookie(secret: Secret, request: Request) -> Response:
    """POST sets the cookie. GET gives what it holds, or null.

    `X-Skippy-Identity` holds the path of the front page, since only the browser knows a proxy's
    prefix for sure. No other origin can send that header without a preflight, which is refused.
    """
    base = request.headers.get("X-Skippy-Identity", "")
    if not _BASE_PATH.fullmatch(base):
        raise HTTPException(HTTPStatus.FORBIDDEN, "Only this server's own pages may ask that.")
    server = secret.derive("cookie").hex()[:8]
    # Version 2 set the second for the whole site. It is read until the first has replaced it.
    cookie, site_wide = f"skippy-identity-{server}", f"skippy-{server}"
    if request.method != "POST":
        try:
            value = request.cookies.get(cookie) or request.cookies[site_wide]
            kept = msgspec.json.decode(base64.b16decode(value), type=_Kept)
        except (KeyError, ValueError, RecursionError, msgspec.DecodeError):
            kept = None
        return Response(msgspec.json.encode(kept), media_type="application/json")
    response = Response(status_code=HTTPStatus.NO_CONTENT)
    response.set_cookie(
        cookie,
        base64.b16encode(msgspec.json.encode(await _posted(request))).decode(),
        max_age=_LIFE_SECONDS,
        path=base.removesuffix("/") + IDENTITY_PATH,
        secure=request.headers.get("Origin", "").startswith("https:"),
        httponly=True,
        samesite="strict",
    )
    if site_wide in request.cookies:
        # It was set without a path, from this same folder.
        response.set_cookie(site_wide, max_age=0, path=None)
    return response


async def _posted(request: Request) -> _Kept:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _BODY_BYTES:
            raise HTTPException(HTTPStatus.BAD_REQUEST, f"Send {_BODY_BYTES} bytes at most.")
    try:
        return msgspec.json.decode(body, type=_Kept)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise HTTPException(HTTPStatus.BAD_REQUEST, "Send a token and a name, as JSON.") from None
