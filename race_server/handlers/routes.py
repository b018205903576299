"""The table from a request's type to its handler, and the running of a handler."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import Any, Literal, NamedTuple, TypeVar, overload

from engine.race import Refusal
from race_server.handlers.changes import spend_on_change
from race_server.handlers.context import RequestContext
from race_server.protocol.base import Reply, Request
from race_server.protocol.replies import Ok
from race_server.protocol.requests import Ping
from race_server.runtime.aggregate import refusal_for
from race_server.store import StoreError
from race_server.support import logger
from race_server.support.pacing import Place, admit, take_turn

Outcome = Reply | Refusal
Respond = Callable[[Outcome], None]
# Gives the reply, or None for an empty one. Raises a `Refusal`.
Handler = Callable[[RequestContext, Any], Awaitable[Reply | None]]
# Returns at once, and calls `Respond` exactly once, now or later.
CallbackHandler = Callable[[RequestContext, Any, Respond], None]
Answer = TypeVar("Answer", bound=Reply)
AnyCallbackHandler = TypeVar("AnyCallbackHandler", bound=CallbackHandler)


class Route(NamedTuple):
    """`order` says whether a connection's later requests wait for this one's reply.

    They do for `in_turn`. A `search` changes nothing and can take long, and an `action` is kept in
    order by its match's own queue, so none need wait for those.
    """

    shape: type[Request[Reply]]
    start: CallbackHandler
    order: Literal["in_turn", "search", "action"]
    needs_hello: bool = True


ROUTES: dict[str, Route] = {}


@overload
def handles(  # type: ignore[overload-overlap]
    shape: type[Request[Ok]], *, searches: bool = False, needs_hello: bool = True
) -> Callable[[Callable[[RequestContext, Any], Awaitable[None]]], Handler]: ...


@overload
def handles(
    shape: type[Request[Answer]], *, searches: bool = False, needs_hello: bool = True
) -> Callable[[Callable[[RequestContext, Any], Awaitable[Answer]]], Handler]: ...


def handles(
    shape: type[Request[Reply]], *, searches: bool = False, needs_hello: bool = True
) -> Callable[[Handler], Handler]:
    """Make an async function a request's handler. It must give the reply that the request names."""

    def add(handler: Handler) -> Handler:
        def start(context: RequestContext, request: Request[Reply], respond: Respond) -> None:
            def run(place: Place) -> None:
                context.node.tasks.start(_run(handler, context, request, respond, place))

            # A ping tells a client that the node is alive, so it waits behind no crowd.
            if shape is Ping:
                run(nullcontext())
            else:
                admit(run)

        order: Literal["search", "in_turn"] = "search" if searches else "in_turn"
        ROUTES[shape.type_name()] = Route(shape, start, order, needs_hello)
        return handler

    return add


def handles_actions(
    *shapes: type[Request[Reply]],
) -> Callable[[AnyCallbackHandler], AnyCallbackHandler]:
    """As `handles`, for moves: a callback spares each of them the cost of a task."""

    def add(handler: AnyCallbackHandler) -> AnyCallbackHandler:
        for shape in shapes:
            ROUTES[shape.type_name()] = Route(shape, handler, "action")
        return handler

    return add


async def _run(
    handler: Handler,
    context: RequestContext,
    request: Request[Reply],
    respond: Respond,
    place: Place,
) -> None:
    outcome: Outcome
    try:
        with place:
            if not isinstance(request, Ping):
                await take_turn()
            spend_on_change(context, request)
            outcome = await handler(context, request) or Ok()
    except Refusal as refusal:
        # Its traceback would be a cycle through this frame, which holds the connection.
        outcome = refusal.with_traceback(None)
    except StoreError as error:
        context.node.runtime.store_failed(error)
        outcome = refusal_for(error)
    except Exception as error:
        logger.bug("a request failed", error, type=request.type_name())
        outcome = Refusal("unavailable", "the server failed on this request")
    respond(outcome)
