"""Keeps a copy of a browser's token and name in a cookie, which outlasts its script storage.

Safari erases what scripts have stored after some days without a visit, but not a cookie that the
server set. Only this route reads the cookie. The socket never does, so a page of another site
gains nothing by opening one.
"""

import base64
from http import HTTPStatus
from typing import Annotated

import msgspec
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from race_server.runtime.server_log import Secret

# The longest that browsers allow. Each visit starts it anew.
_LIFE_SECONDS = 400 * 24 * 3600
_BODY_BYTES = 2048


class _Kept(msgspec.Struct):
    token: Annotated[str, msgspec.Meta(min_length=1, max_length=200)]
    name: str
    named: bool = False


async def identity_cookie(secret: Secret, request: Request) -> Response:
    """POST sets the cookie. GET gives what it holds, or null."""
    # No other origin can send this header without a preflight, which is refused.
    if "X-Skippy-Identity" not in request.headers:
        raise HTTPException(HTTPStatus.FORBIDDEN, "Only this server's own pages may ask that.")
    # Cookies ignore ports, so each server on a host needs a name of its own.
    cookie = f"skippy-{secret.derive('cookie').hex()[:8]}"
    if request.method != "POST":
        try:
            kept = msgspec.json.decode(base64.b16decode(request.cookies[cookie]), type=_Kept)
        except (KeyError, ValueError, msgspec.DecodeError):
            kept = None
        return Response(msgspec.json.encode(kept), media_type="application/json")
    response = Response(status_code=HTTPStatus.NO_CONTENT)
    response.set_cookie(
        cookie,
        base64.b16encode(msgspec.json.encode(await _posted(request))).decode(),
        max_age=_LIFE_SECONDS,
        # Without a path it holds for this route's folder, also under a proxy's sub-path.
        path=None,
        secure=request.headers.get("Origin", "").startswith("https:"),
        httponly=True,
        samesite="strict",
    )
    return response


async def _posted(request: Request) -> _Kept:
    if int(request.headers.get("Content-Length", _BODY_BYTES + 1)) > _BODY_BYTES:
        raise HTTPException(HTTPStatus.BAD_REQUEST, f"Send {_BODY_BYTES} bytes at most.")
    try:
        return msgspec.json.decode(await request.body(), type=_Kept)
    except (ValueError, msgspec.DecodeError):
        raise HTTPException(HTTPStatus.BAD_REQUEST, "Send a token and a name, as JSON.") from None
