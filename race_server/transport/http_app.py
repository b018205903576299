"""Makes an application of HTTP routes, with what every response shares: headers, gzip, errors."""

from collections.abc import Sequence
from http import HTTPStatus

from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from race_server.support import logger
from race_server.transport.responses import DEFAULT_HEADERS, plain

_EXPLANATIONS: dict[int, str] = {
    HTTPStatus.NOT_FOUND: "There is no such page.",
    HTTPStatus.METHOD_NOT_ALLOWED: "That method is not allowed here: see the Allow header.",
}


def http_app(routes: Sequence[BaseRoute]) -> ASGIApp:
    """The application that serves `routes`.

    A handler refuses a request by raising `HTTPException`. Any other exception is logged, and
    gives 500. A response gets each of `DEFAULT_HEADERS` that it does not set itself.
    """
    app = Starlette(
        # The last route also keeps Starlette from redirecting to a path with or without a final
        # slash, which would lead out of a proxy's sub-path.
        routes=[*routes, Route("/{path:path}", _not_found)],
        middleware=[Middleware(GZipMiddleware, compresslevel=6)],
        exception_handlers={HTTPException: _refused, ClientDisconnect: _gone, Exception: _failed},
    )

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_defaults(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in DEFAULT_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, send_with_defaults)

    return serve


async def _not_found(_: Request) -> Response:
    raise HTTPException(HTTPStatus.NOT_FOUND)


async def _refused(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    status, text = error.status_code, error.detail
    if text == HTTPStatus(status).phrase:
        text = _EXPLANATIONS.get(status, text)
    return plain(text, status, error.headers)


async def _gone(_: Request, __: Exception) -> Response:
    """The client hung up in the middle of its request. That is no bug, and nobody reads this."""
    return Response(status_code=HTTPStatus.BAD_REQUEST)


async def _failed(request: Request, error: Exception) -> Response:
    logger.bug("a page failed", error, path=request.scope["path"])
    # uvicorn closes the connection after a failure, so the client must not send on it again.
    text = "The server failed. Its log has the cause."
    return plain(text, HTTPStatus.INTERNAL_SERVER_ERROR, {"Connection": "close"})
