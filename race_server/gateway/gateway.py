"""Lets websockets in, gives each a dispatcher for its requests, and closes them on a restart."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from websockets.frames import CloseCode
from websockets.http11 import Request

from race_server.gateway.caller import Caller, Place
from race_server.gateway.dispatcher import Dispatcher
from race_server.gateway.routes import Router
from race_server.protocol.sharing import Address
from race_server.runtime.runtime import Runtime
from race_server.support.limits import Limits
from race_server.support.pacing import Backlog
from race_server.transport.addresses import (
    Proxies,
    Visitor,
    is_own_address,
    origin_allowed,
    origin_of,
)
from race_server.transport.connections import PING_PERIOD, Connections, Heartbeat
from race_server.transport.quotas import AddressQuota, AddressQuotas
from race_server.transport.socket import Socket
from race_server.transport.writer import Outbox

SOCKET_PATH = "/ws"

# Milliseconds between looks at the public URL.
_URL_PERIOD = 250
_DRAIN_SECONDS = 2


class GatewaySettings(NamedTuple):
    """Who may connect, how fast they may send, and the address that their invitations get."""

    rate_limit: int
    allowed_origins: Sequence[str]
    proxies: Proxies
    # Asked again and again, since a tunnel's address can change.
    public_url: Callable[[], str | None]
    # For invitations made on the server's own machine, when there is no public URL.
    lan_url: str | None
    # Whether there is a tunnel, and an operator who can be told from all who come through it.
    knows_operator: bool


class Gateway:
    """Joins a node's websockets to its handlers. It is the `SocketOwner` of them all."""

    def __init__(
        self, runtime: Runtime, router: Router, limits: Limits, settings: GatewaySettings
    ) -> None:
        self.reader, self.writer = runtime.tick.reader, runtime.tick.writer
        self.backlog = Backlog(runtime.tasks)
        self._deadlines = runtime.tick.deadlines
        self.clock = runtime.clock
        self.routes = router.routes
        self.limits = limits
        self.connections = Connections(limits, runtime.clock, self._deadlines)
        self.dispatchers: dict[Socket, Dispatcher] = {}
        self.rate_limit = settings.rate_limit
        self._runtime = runtime
        self._open_to_banned = {name for name, x in self.routes.items() if x.open_to_banned}
        self._settings = settings
        self._public_url = settings.public_url()
        self._quotas = AddressQuotas(limits)
        self._heartbeat = Heartbeat(runtime.clock, self._deadlines)
        self._ping_silent_sockets()
        self._poll_public_url()

    @property
    def public_url(self) -> str | None:
        return self._public_url

    def quota_of(self, visitor: Visitor) -> AddressQuota:
        """What a visitor's address may still use, on sockets and over HTTP together."""
        return self._quotas.at(visitor, self.clock())

    def allows_origin(self, origin: str, host: str) -> bool:
        """Whether a page from `origin` may use the socket and read the HTTP API."""
        shared = [origin_of(self._public_url)] if self._public_url else []
        return origin_allowed(origin, host, [*self._settings.allowed_origins, *shared])

    def new_caller(self, outbox: Outbox, quota: AddressQuota, url: str | None) -> Caller:
        session = self._runtime.presence.new_session()
        return Caller(outbox, session, quota, url, self.clock, self.limits, self._open_to_banned)

    def new_socket(self) -> Socket:
        return Socket(self)

    def opened(self, socket: Socket) -> None:
        self.connections.add(socket)

    def handshake(self, socket: Socket, request: Request) -> None:
        settings = self._settings
        self._follow_public_url()
        visitor = settings.proxies.visitor(socket.peer, socket.port, request.headers.raw_items())
        quota = self.quota_of(visitor)
        if refusal := self._refusal(request, quota):
            socket.reject(*refusal)
        elif socket.accept(request):
            url = self._invite_url(quota)
            caller = self.new_caller(socket, quota, url)
            caller.place, caller.network = self._place(socket, request, visitor), visitor.network
            socket.receiver = self.dispatchers[socket] = Dispatcher(
                caller, self.routes, settings.rate_limit, partial(self.connections.named, socket)
            )
            quota.connections += 1
            self._runtime.metrics.connections.inc()

    def lost(self, socket: Socket) -> None:
        self.connections.discard(socket)
        if dispatcher := self.dispatchers.pop(socket, None):
            dispatcher.caller.quota.connections -= 1
            self._runtime.metrics.connections.dec()

    async def drain(self) -> None:
        """Answer what has been asked, then send everyone to another node or a restarted one."""
        for dispatcher in self.dispatchers.values():
            dispatcher.stopped = True
        await _wait_until(lambda: not any(each.unanswered for each in self.dispatchers.values()))
        for connection in self.connections:
            connection.close(CloseCode.SERVICE_RESTART, "the server is restarting")
        await _wait_until(lambda: not self.connections and all(x.idle for x in self._runtime))
        for connection in self.connections:
            connection.abort()
        await _wait_until(lambda: not self.connections)

    def _refusal(self, request: Request, quota: AddressQuota) -> tuple[HTTPStatus, str] | None:
        if request.path.partition("?")[0] != SOCKET_PATH:
            return HTTPStatus.NOT_FOUND, f"The websocket is at {SOCKET_PATH}."
        host = request.headers.get("Host", "")
        if not all(self.allows_origin(x, host) for x in request.headers.get_all("Origin")):
            return HTTPStatus.FORBIDDEN, "That origin is not allowed: see --allow-origin."
        if len(self.dispatchers) >= self.limits.connections:
            return HTTPStatus.SERVICE_UNAVAILABLE, "The server is full (limit connections)."
        if quota.connections >= self.limits.address_connections and not quota.local:
            reason = "Too many connections from your address (limit address_connections)."
            return HTTPStatus.TOO_MANY_REQUESTS, reason
        return None

    def _place(self, socket: Socket, request: Request, visitor: Visitor) -> Place | None:
        """Only where a connection comes from makes it the operator's, so no token can."""
        if not self._settings.knows_operator:
            return None
        if visitor.tunnelled:
            return "tunnel"
        hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
        is_here = visitor.local and is_own_address(hosts, origins, socket.port)
        return "operator" if is_here and not socket.is_another_users else None

    def _invite_url(self, quota: AddressQuota) -> str | None:
        return self._public_url or (self._settings.lan_url if quota.local else None)

    def _follow_public_url(self) -> None:
        if (url := self._settings.public_url()) != self._public_url:
            self._public_url = url
            for dispatcher in self.dispatchers.values():
                caller = dispatcher.caller
                caller.url = self._invite_url(caller.quota)
                caller.push(Address(url=caller.url))

    def _poll_public_url(self) -> None:
        self._deadlines.set(self.clock() + _URL_PERIOD, self._poll_public_url)
        self._follow_public_url()

    def _ping_silent_sockets(self) -> None:
        self._deadlines.set(self.clock() + PING_PERIOD, self._ping_silent_sockets)
        self._heartbeat.beat(self.dispatchers)
        self._quotas.forget_absent(self.clock())


async def _wait_until(condition: Callable[[], bool]) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while not condition():  # noqa: ASYNC110 - too many things bear on it for an event
                await asyncio.sleep(0.01)
