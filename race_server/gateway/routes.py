"""How a feature declares its handlers, and how a request is taken to one."""

from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar, overload

from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.change_limits import spend_on_change
from race_server.protocol.base import Reply, Request
from race_server.protocol.replies import Ok
from race_server.protocol.requests import Ping
from race_server.runtime.aggregate import refusal_for
from race_server.store import StoreError
from race_server.support import logger
from race_server.support.pacing import Place, admit, take_turn
from race_server.support.tasks import Tasks

Services = TypeVar("Services")
Answer = TypeVar("Answer", bound=Reply)
Outcome = Reply | Refusal
Respond = Callable[[Outcome], None]
# Gives the reply, or None for an empty one. Raises a `Refusal`.
Handler = Callable[[Services, Caller, Any], Awaitable[Reply | None]]
# Returns at once, and calls `Respond` exactly once, now or later.
ActionHandler = Callable[[Services, Caller, Any, Respond], None]
Order = Literal["in_turn", "search", "action"]


class DetailedRefusal(Refusal):
    """A refusal with more `fields` for the error that the client is sent."""

    def __init__(self, refusal: Refusal, **fields: object) -> None:
        super().__init__(refusal.code, refusal.key, refusal.message)
        self.values = refusal.values
        self.fields = fields


class Route(NamedTuple):
    """`order` says whether a connection's later requests wait for this one's reply.

    They do for `in_turn`. A `search` changes nothing and can take long, and an `action` is kept in
    order by its match's own queue, so none need wait for those.
    """

    shape: type[Request[Reply]]
    start: Callable[[Caller, Any, Respond], None]
    order: Order
    needs_hello: bool = True


class Routes(Generic[Services]):
    """The handlers of one module. Each is called with its feature's services and the caller."""

    def __init__(self) -> None:
        self.handlers: list[tuple[type[Request[Reply]], Handler[Services], Order, bool]] = []
        self.actions: list[tuple[type[Request[Reply]], ActionHandler[Services]]] = []

    @overload
    def handles(  # type: ignore[overload-overlap]
        self, shape: type[Request[Ok]], *, searches: bool = False, needs_hello: bool = True
    ) -> Callable[[Callable[[Services, Caller, Any], Awaitable[None]]], Handler[Services]]: ...

    @overload
    def handles(
        self, shape: type[Request[Answer]], *, searches: bool = False, needs_hello: bool = True
    ) -> Callable[[Callable[[Services, Caller, Any], Awaitable[Answer]]], Handler[Services]]: ...

    def handles(
        self, shape: type[Request[Reply]], *, searches: bool = False, needs_hello: bool = True
    ) -> Callable[[Handler[Services]], Handler[Services]]:
        """Make an async function a request's handler. It gives the reply that the request names."""

        def add(handler: Handler[Services]) -> Handler[Services]:
            self.handlers.append((shape, handler, "search" if searches else "in_turn", needs_hello))
            return handler

        return add

    def handles_actions(
        self, *shapes: type[Request[Reply]]
    ) -> Callable[[ActionHandler[Services]], ActionHandler[Services]]:
        """As `handles`, for moves: a callback spares each of them the cost of a task."""

        def add(handler: ActionHandler[Services]) -> ActionHandler[Services]:
            self.actions += [(shape, handler) for shape in shapes]
            return handler

        return add


class Router:
    """One node's routes, by the type of their requests."""

    def __init__(self, tasks: Tasks, store_failed: Callable[[StoreError], None]) -> None:
        self.routes: dict[str, Route] = {}
        self._tasks = tasks
        self._store_failed = store_failed

    def add(self, services: Services, *modules: Routes[Services]) -> None:
        for module in modules:
            for shape, handler, order, needs_hello in module.handlers:
                start = partial(self._start, partial(handler, services))
                self.routes[shape.type_name()] = Route(shape, start, order, needs_hello)
            for shape, action in module.actions:
                self.routes[shape.type_name()] = Route(shape, partial(action, services), "action")

    def _start(
        self,
        handler: Callable[[Caller, Any], Awaitable[Reply | None]],
        caller: Caller,
        request: Request[Reply],
        respond: Respond,
    ) -> None:
        async def answer(place: Place) -> None:
            outcome: Outcome
            try:
                with place:
                    if not isinstance(request, Ping):
                        await take_turn()
                    spend_on_change(caller, request)
                    outcome = await handler(caller, request) or Ok()
            except Refusal as refusal:
                # Its traceback would be a cycle through this frame, which holds the connection.
                outcome = refusal.with_traceback(None)
            except StoreError as error:
                self._store_failed(error)
                outcome = refusal_for(error)
            except Exception as error:
                logger.bug("a request failed", error, type=request.type_name())
                outcome = Refusal(
                    "unavailable", "server_fault", "the server failed on this request"
                )
            respond(outcome)

        # A ping tells a client that the node is alive, so it waits behind no crowd.
        if isinstance(request, Ping):
            self._tasks.start(answer(nullcontext()))
        else:
            admit(lambda place: self._tasks.start(answer(place)))
