"""The front door: admits sockets, keeps the node's beat, and lets everyone out on a restart."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import NamedTuple

from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from race_server.broadcast.broadcaster import Broadcasters
from race_server.handlers.context import RequestContext
from race_server.handlers.dispatcher import Dispatcher
from race_server.handlers.pages import Pages, plain
from race_server.modes.node import Node
from race_server.support import logger
from race_server.transport.addresses import (
    AddressQuota,
    AddressQuotas,
    Network,
    client_address,
    origin_allowed,
)
from race_server.transport.socket import Socket
from race_server.transport.writer import Writer

TICK_SECONDS = 0.08
# Milliseconds. A peer that is silent for one period is pinged, and after another it is dropped.
KEEPALIVE = 20_000
_DRAIN_SECONDS = 2


class Policy(NamedTuple):
    """`lan_url` is for invite links made on the server's own machine."""

    rate_limit: int
    origins: Sequence[str]
    proxies: Sequence[Network]
    public_url: str | None
    lan_url: str | None


class Gateway:
    def __init__(self, node: Node, policy: Policy) -> None:
        self.writer = Writer()
        self.limits = node.limits
        self.sessions: dict[Socket, Dispatcher] = {}
        self._node = node
        self._policy = policy
        self._pages = Pages(node)
        self._broadcasters = Broadcasters(node, self.writer)
        self._quotas = AddressQuotas(node.limits)
        self._sockets: set[Socket] = set()
        # When each socket that has not said hello was opened.
        self._strangers: dict[Socket, int] = {}
        self._pinged: set[Socket] = set()
        self._keepalive_at = node.clock() + KEEPALIVE

    def new_socket(self) -> Socket:
        return Socket(self)

    def opened(self, socket: Socket) -> None:
        self._sockets.add(socket)
        self._strangers[socket] = self._node.clock()
        if len(self._strangers) > self.limits.unnamed_connections:
            # The oldest goes, so that a crowd of silent sockets keeps no player out.
            self._dismiss(next(iter(self._strangers)), "unnamed_connections")

    def requested(self, socket: Socket, request: Request) -> None:
        if request.path.partition("?")[0] != "/ws":
            self._node.tasks.start(self._serve_page(socket, request))
            return
        node, policy = self._node, self._policy
        address = client_address(socket.peer, request.headers, policy.proxies)
        quota = self._quotas.at(address, node.clock())
        if refusal := self._refusal(request, quota):
            socket.respond(refusal)
        elif socket.accept(request):
            url = policy.public_url or (policy.lan_url if quota.local else None)
            context = RequestContext(socket, node, self._broadcasters, quota, url)
            socket.receiver = self.sessions[socket] = Dispatcher(context, policy.rate_limit)
            quota.connections += 1
            node.metrics.connections.inc()

    def lost(self, socket: Socket) -> None:
        self._sockets.discard(socket)
        self._strangers.pop(socket, None)
        if session := self.sessions.pop(socket, None):
            session.context.quota.connections -= 1
            self._node.metrics.connections.dec()

    async def run(self) -> None:
        self._node.tasks.start(self._broadcasters.run())
        while True:
            await asyncio.sleep(TICK_SECONDS)
            try:
                self._drop_the_silent(self._node.clock())
            except Exception as error:
                logger.bug("a tick failed", error)

    async def drain(self) -> None:
        """Answer what has been asked, then send everyone to another node or a restarted one."""
        for session in self.sessions.values():
            session.stopped = True
        await _wait_until(lambda: not any(each.unanswered for each in self.sessions.values()))
        for socket in list(self._sockets):
            socket.close(CloseCode.SERVICE_RESTART, "the server is restarting")
        await _wait_until(lambda: not self._sockets and all(x.idle for x in self._node.runtime))
        for socket in list(self._sockets):
            socket.abort()

    def _refusal(self, request: Request, quota: AddressQuota) -> Response | None:
        if not origin_allowed(request.headers, self._policy.origins):
            return plain(HTTPStatus.FORBIDDEN, "That origin is not allowed: see --allow-origin.")
        if len(self.sessions) >= self.limits.connections:
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, "The server is full (limit connections).")
        if quota.connections >= self.limits.address_connections and not quota.local:
            reason = "Too many connections from your address (limit address_connections)."
            return plain(HTTPStatus.TOO_MANY_REQUESTS, reason)
        return None

    async def _serve_page(self, socket: Socket, request: Request) -> None:
        socket.respond(await self._pages.answer(request))

    def _has_said_hello(self, socket: Socket) -> bool:
        return socket in self.sessions and bool(self.sessions[socket].context.player)

    def _dismiss(self, stranger: Socket, limit: str) -> None:
        """Stop waiting for a socket's hello, and close it unless that has come."""
        del self._strangers[stranger]
        if not self._has_said_hello(stranger):
            stranger.close(CloseCode.POLICY_VIOLATION, f"no hello in time (limit {limit})")

    def _drop_the_silent(self, now: int) -> None:
        for socket, opened_at in list(self._strangers.items()):
            if self._has_said_hello(socket) or now > opened_at + self.limits.hello_seconds * 1000:
                self._dismiss(socket, "hello_seconds")
        if now >= self._keepalive_at:
            self._keepalive_at = now + KEEPALIVE
            self._quotas.forget_absent(now)
            silent = {socket for socket in self.sessions if not socket.heard}
            for socket in self.sessions:
                socket.heard = False
            for socket in silent:
                if socket in self._pinged:
                    socket.abort()
                else:
                    socket.ping()
            self._pinged = silent


async def _wait_until(condition: Callable[[], bool]) -> None:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_DRAIN_SECONDS):
            while not condition():  # noqa: ASYNC110 - too many things bear on it for an event
                await asyncio.sleep(0.01)
