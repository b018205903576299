"""How a feature declares its handlers, and how a request is taken to one."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, TypeVar, overload

from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.protocol.base import Reply, Request
from race_server.protocol.replies import Ok
from race_server.runtime.aggregate import refusal_for
from race_server.store import StoreError
from race_server.support import logger
from race_server.support.pacing import paced
from race_server.support.tasks import Tasks

Services = TypeVar("Services")
Answer = TypeVar("Answer", bound=Reply)
Outcome = Reply | Refusal
Respond = Callable[[Outcome], None]
# Gives the reply, or None for an empty one. Raises a `Refusal`.
Handler = Callable[[Services, Caller, Any], Awaitable[Reply | None]]
# Returns at once, and calls `Respond` exactly once, now or later. That spares the cost of a task.
CallbackHandler = Callable[[Services, Caller, Any, Respond], None]
Order = Literal["in_turn", "search", "at_once"]

# Handlers that run at one time. It is fewer than a node has connections to Redis, so that the
# append of a move waits behind no crowd.
RUNNING_HANDLERS = 24
# Seconds after which a handler that is still waiting for something no longer counts among those.
_SLOW_HANDLER = 0.5


class DetailedRefusal(Refusal):
    """A refusal with more `fields` for the error that the client is sent."""

    def __init__(self, refusal: Refusal, **fields: object) -> None:
        super().__init__(refusal.code, refusal.key, refusal.message)
        self.values = refusal.values
        self.fields = fields


class Route(NamedTuple):
    """`order` says how a request lines up with the others of its connection.

    Later ones wait for the reply to one `in_turn`, unless `keeps_order` says that its handler sees
    to that. They don't wait for a `search`, which changes nothing and can take long. One that is
    answered `at_once` also overtakes the earlier ones.
    """

    shape: type[Request[Reply]]
    start: Callable[[Caller, Any, Respond], None]
    order: Order
    needs_hello: bool = True
    keeps_order: Callable[[Caller, Any], bool] = lambda caller, request: False


class Routes(Generic[Services]):
    """The handlers of one module. Each is called with its feature's services and the caller."""

    def __init__(self) -> None:
        self.handlers: list[tuple[type[Request[Reply]], Handler[Services], Order, bool]] = []
        self.callbacks: list[Callable[[Services], Route]] = []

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

    def handles_by_callback(
        self, shape: type[Request[Reply]], keeps_order: Callable[[Caller, Any], bool]
    ) -> Callable[[CallbackHandler[Services]], CallbackHandler[Services]]:
        """As `handles`, for the most frequent requests. They never wait as long work."""
        return partial(self._add_callback, shape, order="in_turn", keeps_order=keeps_order)

    def handles_at_once(
        self, shape: type[Request[Reply]]
    ) -> Callable[[CallbackHandler[Services]], CallbackHandler[Services]]:
        """As `handles`, for a request that anyone may send and that waits for nothing."""
        return partial(self._add_callback, shape, order="at_once", needs_hello=False)

    def _add_callback(
        self, shape: type[Request[Reply]], handler: CallbackHandler[Services], **options: Any
    ) -> CallbackHandler[Services]:
        self.callbacks.append(lambda services: Route(shape, partial(handler, services), **options))
        return handler


class Router:
    """One node's routes, by the type of their requests. It runs async handlers as long work.

    `check` is called before each of those, and raises a `Refusal` to turn the request down.
    """

    def __init__(
        self,
        tasks: Tasks,
        store_failed: Callable[[StoreError], None],
        check: Callable[[Caller, Request[Reply]], None],
    ) -> None:
        self.routes: dict[str, Route] = {}
        self._tasks = tasks
        self._store_failed = store_failed
        self._check = check
        # Each is awaited before every async handler.
        self.preparations: list[Callable[[], Awaitable[None]]] = []
        # These have no task yet, since making 1,000 at once would hold up a move.
        self._waiting: deque[tuple[Handler[Any], Any, Caller, Request[Reply], Respond]] = deque()
        self._running: set[object] = set()

    def add(self, services: Services, *modules: Routes[Services]) -> None:
        for module in modules:
            for shape, handler, order, needs_hello in module.handlers:
                start = partial(self._enqueue, handler, services)
                self.routes[shape.type_name()] = Route(shape, start, order, needs_hello)
            for route in (make(services) for make in module.callbacks):
                self.routes[route.shape.type_name()] = route

    def _enqueue(self, *arguments: Any) -> None:
        self._waiting.append(arguments)
        self._start_waiting()

    def _start_waiting(self) -> None:
        while self._waiting and len(self._running) < RUNNING_HANDLERS:
            self._running.add(place := object())
            self._tasks.start(self._answer(place, *self._waiting.popleft()))

    def _make_room(self, place: object) -> None:
        self._running.discard(place)
        self._start_waiting()

    async def _answer(
        self,
        place: object,
        handler: Handler[Services],
        services: Services,
        caller: Caller,
        request: Request[Reply],
        respond: Respond,
    ) -> None:
        slow = asyncio.get_running_loop().call_later(_SLOW_HANDLER, self._make_room, place)
        outcome: Outcome
        try:
            for prepare in self.preparations:
                await prepare()
            self._check(caller, request)
            outcome = await paced(partial(handler, services, caller, request)) or Ok()
        except Refusal as refusal:
            # Its traceback would be a cycle through this frame, which holds the connection.
            outcome = refusal.with_traceback(None)
        except StoreError as error:
            self._store_failed(error)
            outcome = refusal_for(error)
        except Exception as error:
            logger.bug("a request failed", error, type=request.type_name())
            outcome = Refusal("unavailable", "server_fault", "the server failed on this request")
        finally:
            slow.cancel()
            self._make_room(place)
        respond(outcome)
