"""Serves a listening socket: uvicorn speaks HTTP, and hands websocket handshakes to our `Socket`.

This uses uvicorn's protocol without `uvicorn.Server`, which takes over the process's signals and
logging. A server that is embedded in another program must touch neither.
"""

import asyncio
import contextlib
import logging
import socket
import sys
from collections.abc import Callable
from typing import Any, cast

from starlette.types import ASGIApp
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState
from websockets.frames import CloseCode

from race_server.transport.connections import Connections

# The most that a request's line and headers may take. It is h11 that has such a bound: uvicorn's
# faster parser, httptools, would buffer headers without end.
_HEAD_BYTES = 64 * 1024
# uvicorn warns of every malformed request, which would let anyone fill the log. The application
# logs its own failures.
_SILENT = logging.Logger("uvicorn", logging.CRITICAL)


class HttpServer:
    """Runs `app` for plain requests, and a protocol from `new_socket` for each websocket."""

    def __init__(
        self,
        app: ASGIApp,
        new_socket: Callable[[], asyncio.Protocol],
        connections: Connections,
        idle_seconds: int,
    ) -> None:
        self._connections = connections
        self._state = ServerState()
        self._config = Config(
            app,
            http=H11Protocol,
            ws=cast(type[asyncio.Protocol], lambda **_: new_socket()),
            interface="asgi3",
            lifespan="off",
            log_config=None,
            proxy_headers=False,
            workers=1,
            timeout_keep_alive=idle_seconds,
            h11_max_incomplete_event_size=_HEAD_BYTES,
        )

    async def accept(self, listener: socket.socket, backlog: int) -> Callable[[], object]:
        """Take connections from `listener`, until the function that this returns is called."""
        if sys.platform == "win32":
            return asyncio.create_task(self.accept_through_resets(listener)).cancel
        loop = asyncio.get_running_loop()
        return (await loop.create_server(self._connection, sock=listener, backlog=backlog)).close

    async def accept_through_resets(self, listener: socket.socket) -> None:
        """Take connections until cancelled.

        On Windows, asyncio's own server closes the listening socket for good when a client resets
        its connection during the accept (CPython issue 93821).
        """
        loop = asyncio.get_running_loop()
        listener.setblocking(False)
        while True:
            try:
                accepted, _ = await loop.sock_accept(listener)
                await loop.connect_accepted_socket(self._connection, accepted)
            except OSError:
                # An error that lasts, such as a lack of memory, must not take the whole loop.
                await asyncio.sleep(0.01)

    def _connection(self) -> asyncio.Protocol:
        return _HttpConnection(self._config, self._state, self._connections)

    async def cancel_requests(self) -> None:
        """End the handlers that still run. Call it once their connections are closed."""
        for task in self._state.tasks:
            task.cancel()
        await asyncio.gather(*self._state.tasks, return_exceptions=True)


class _HttpConnection(H11Protocol):
    """One of uvicorn's connections, which also counts towards the limits of `Connections`."""

    def __init__(self, config: Config, state: ServerState, connections: Connections) -> None:
        super().__init__(config, state, app_state={})
        self.logger = _SILENT
        self.access_log = False
        self._open = connections

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        # asyncio's own loop does this only for sockets made with IPPROTO_TCP. Without it a reply
        # can wait 40 ms for the peer's ACK. It fails if the peer has already gone.
        with contextlib.suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._open.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._open.discard(self)
        super().connection_lost(exc)

    def on_response_complete(self) -> None:
        if not self.transport.is_closing():
            self._open.add(self)
        super().on_response_complete()

    def handle_websocket_upgrade(self, event: Any) -> None:
        self._open.discard(self)
        super().handle_websocket_upgrade(event)

    def close(self, code: int, reason: str) -> None:
        """A restart lets the response in hand finish. A limit does not wait."""
        if code == CloseCode.SERVICE_RESTART:
            self.shutdown()
        else:
            self.abort()

    def abort(self) -> None:
        self.transport.abort()
