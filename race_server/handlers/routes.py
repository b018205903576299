"""The table from a request's type to its shape and its handler."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from race_server.handlers.context import RequestContext
from race_server.protocol import Message
from race_server.protocol.requests import Request

Handler = Callable[[RequestContext, Any], Awaitable[Message | None]]
AnyHandler = TypeVar("AnyHandler", bound=Handler)


class Route(NamedTuple):
    """A request that `searches` changes no match and can take long, so none waits behind it."""

    shape: type[Request]
    handle: Handler
    searches: bool
    needs_hello: bool


ROUTES: dict[str, Route] = {}


def handles(
    *shapes: type[Request], searches: bool = False, needs_hello: bool = True
) -> Callable[[AnyHandler], AnyHandler]:
    def add(handler: AnyHandler) -> AnyHandler:
        for shape in shapes:
            ROUTES[shape.type_name()] = Route(shape, handler, searches, needs_hello)
        return handler

    return add
