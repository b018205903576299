"""How a feature declares its handlers, and how a request is taken to one."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from inspect import iscoroutinefunction
from typing import Any, Generic, Literal, NamedTuple, TypedDict, TypeVar, Unpack, overload

from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.subscriptions import Subscriptions
from race_server.protocol.base import Reply, Request
from race_server.protocol.replies import Ok
from race_server.protocol.subscriptions import Unsubscribe
from race_server.runtime.aggregate import refusal_for
from race_server.runtime.runtime import Runtime
from race_server.store import StoreError
from race_server.support import logger
from race_server.support.pacing import paced

Services = TypeVar("Services")
Answer = TypeVar("Answer", bound=Reply)
Outcome = Reply | Refusal
Respond = Callable[[Outcome], None]
# Gives the reply, or None for an empty one. Raises a `Refusal`.
Handler = Callable[[Services, Caller, Any], Awaitable[Reply | None]]
# Returns at once, and calls `Respond` exactly once, now or later. That spares the cost of a task.
CallbackHandler = Callable[[Services, Caller, Any, Respond], None]
Function = TypeVar("Function", bound=Callable[..., Any])
Condition = Callable[[Caller, Any], bool]
# A connection's later requests wait for the reply to one that is `in_order`, and not for a
# `search`. One that is answered `at_once` also overtakes the earlier ones.
Order = Literal["in_order", "search", "at_once"]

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


def always(caller: Caller, request: Any) -> bool:
    return True


def never(caller: Caller, request: Any) -> bool:
    return False


def _names_a_code(caller: Caller, request: Request[Reply]) -> bool:
    return request.named_code() is not None


class Route(NamedTuple):
    """How one type of request is taken. The defaults are the strict ones, so a new one is safe."""

    shape: type[Request[Reply]]
    # A handler in `Routes`, and in `Router.routes` a function of a caller, a request and `Respond`.
    start: Callable[..., Any]
    order: Order = "in_order"
    # Whether the handler itself keeps this request in order, so that later ones need not wait.
    keeps_order: Condition = never
    needs_hello: bool = True
    open_to_banned: bool = False
    # Whether this request can add to a log, and so counts for `Caller.spend_on_change`.
    is_change: Condition = _names_a_code


class Options(TypedDict, total=False):
    """As in `Route`."""

    # Unless it says otherwise, it is open to the banned and is no change.
    only_reads: bool
    # It only reads, and can take so long that later requests don't wait for it.
    searches: bool
    needs_hello: bool
    open_to_banned: bool
    is_change: Condition


class Routes(Generic[Services]):
    """The handlers of one module. Each is called with its feature's services and the caller."""

    def __init__(self) -> None:
        self.declared: list[Route] = []

    @overload
    def handles(  # type: ignore[overload-overlap]
        self, shape: type[Request[Ok]], **options: Unpack[Options]
    ) -> Callable[[Callable[[Services, Caller, Any], Awaitable[None]]], Handler[Services]]: ...

    @overload
    def handles(
        self, shape: type[Request[Answer]], **options: Unpack[Options]
    ) -> Callable[[Callable[[Services, Caller, Any], Awaitable[Answer]]], Handler[Services]]: ...

    def handles(
        self, shape: type[Request[Reply]], **options: Unpack[Options]
    ) -> Callable[[Handler[Services]], Handler[Services]]:
        """Makes an async function a request's handler, which gives that request's type of reply."""
        if searches := options.pop("searches", False):
            options["only_reads"] = True
        if options.pop("only_reads", False):
            options.setdefault("open_to_banned", True)
            options.setdefault("is_change", never)
        return partial(self._declare, shape, order="search" if searches else "in_order", **options)

    def handles_by_callback(
        self, shape: type[Request[Reply]], **options: Any
    ) -> Callable[[CallbackHandler[Services]], CallbackHandler[Services]]:
        """For moves and pings, which need no task and never wait as long work."""
        return partial(self._declare, shape, **options)

    def _declare(self, shape: type[Request[Reply]], handler: Function, **options: Any) -> Function:
        self.declared.append(Route(shape, handler, **options))
        return handler


class Router:
    """One node's routes, by the type of their requests. It runs async handlers as long work."""

    def __init__(self, runtime: Runtime) -> None:
        self.routes: dict[str, Route] = {}
        # Each is awaited before every async handler.
        self.preparations: list[Callable[[], Awaitable[None]]] = []
        self._tasks = runtime.tasks
        self._store_failed = runtime.store_failed
        self._subscriptions = Subscriptions(runtime)
        # These have no task yet, since making 1,000 at once would hold up a move.
        self._waiting: deque[tuple[Route, Any, Caller, Request[Reply], Respond]] = deque()
        self._running: set[object] = set()

    def add(self, services: Services, *modules: Routes[Services]) -> None:
        for route in (each for module in modules for each in module.declared):
            is_async = iscoroutinefunction(route.start)
            start = partial(self._enqueue, route) if is_async else route.start
            self.routes[route.shape.type_name()] = route._replace(start=partial(start, services))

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
        route: Route,
        services: object,
        caller: Caller,
        request: Request[Reply],
        respond: Respond,
    ) -> None:
        slow = asyncio.get_running_loop().call_later(_SLOW_HANDLER, self._make_room, place)
        run = partial(self._outcome, route, services, caller, request)
        try:
            if (number := getattr(request, "subscription", None)) is None:
                outcome = await run()
            else:
                outcome = await self._subscriptions.answer(caller, number, run)
        finally:
            slow.cancel()
            self._make_room(place)
        respond(outcome)

    async def _outcome(
        self, route: Route, services: object, caller: Caller, request: Request[Reply]
    ) -> Outcome:
        try:
            for prepare in self.preparations:
                await prepare()
            if route.is_change(caller, request):
                caller.spend_on_change(request.named_code())
            return await paced(partial(route.start, services, caller, request)) or Ok()
        except Refusal as refusal:
            # Its traceback would be a cycle through this frame, which holds the connection.
            return refusal.with_traceback(None)
        except StoreError as error:
            self._store_failed(error)
            return refusal_for(error)
        except Exception as error:
            logger.bug("a request failed", error, type=request.type_name())
            return Refusal("unavailable", "server_fault", "the server failed on this request")


subscription_routes = Routes[None]()


@subscription_routes.handles_by_callback(Unsubscribe, open_to_banned=True)
def unsubscribe(_: None, caller: Caller, request: Unsubscribe, respond: Respond) -> None:
    caller.end_subscription(request.subscription)
    respond(Ok())
