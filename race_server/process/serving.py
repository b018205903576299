"""Opens a node to the network, and drains it on the way out."""

import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from race_server.gateway.gateway import Gateway, GatewaySettings
from race_server.process import listening
from race_server.process.config import Config, StartError
from race_server.process.tunnel import Tunnel, TunnelEnd
from race_server.process.wiring import Node, start_node
from race_server.site.routes import http_routes
from race_server.store import StoreError
from race_server.transport.addresses import Proxies, origin_of
from race_server.transport.http_app import http_app
from race_server.transport.http_server import HttpServer


class Server(NamedTuple):
    """A running server. `url` works on this machine, and any `lan_url` on its network."""

    url: str
    lan_url: str | None
    port: int
    node: Node
    gateway: Gateway
    tunnel: Tunnel | None = None

    @property
    def connections(self) -> int:
        """How many websockets are open."""
        return len(self.gateway.dispatchers)


@asynccontextmanager
async def serve(
    config: Config, listener: socket.socket | None = None, tunnel_end: TunnelEnd | None = None
) -> AsyncIterator[Server]:
    """Run a server in the current event loop, for as long as the block lasts.

    It takes no signals and prints nothing. On the way out it answers what has been asked, and
    tells every client to reconnect. Raises `StartError` if it can't start. A worker is given its
    parent's `listener` and `tunnel_end`.
    """
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listener or listening.listen(config.host, config.port))
        tunnel = stack.enter_context(Tunnel(config)) if config.shares and not tunnel_end else None
        try:
            node = await start_node(config, stack)
        except StoreError as error:
            raise StartError(str(error)) from None
        if tunnel:
            await tunnel.opened()
            tunnel_end = tunnel.end

        def public_url() -> str | None:
            return (tunnel_end.url if tunnel_end else None) or config.public_url

        async def note_tunnel() -> None:
            node.tournament_follower.interruption.note_tunnel(public_url())

        if tunnel_end:
            await note_tunnel()
            node.runtime.poll("tunnel", note_tunnel)

        proxies = Proxies(config.trusted_proxies, tunnel_end.port if tunnel_end else None)
        lan_url = listening.lan_url(listener)
        origins = [origin_of(url) for url in (*config.allowed_origins, config.public_url) if url]
        knows_operator = config.shares_by_own_port and listening.hears_loopback(listener)
        settings = GatewaySettings(
            config.rate_limit, origins, proxies, public_url, lan_url, knows_operator
        )
        gateway = Gateway(node.runtime, node.router, config.limits, settings)
        app = http_app(http_routes(node.site, proxies, gateway))
        http = HttpServer(app, gateway.new_socket, gateway.connections, config.limits.hello_seconds)
        server = Server(
            listening.local_url(listener), lan_url, listener.getsockname()[1], node, gateway, tunnel
        )
        if node.webhooks:
            own_url = None if listening.is_in_container() else lan_url or server.url
            node.webhooks.start_sending(lambda: public_url() or own_url)
        # These run from the last to the first.
        stack.push_async_callback(http.cancel_requests)
        stack.push_async_callback(gateway.drain)
        for each in (listener, tunnel_end.listener) if tunnel_end else (listener,):
            stack.callback(await http.accept(each, listening.BACKLOG))
        yield server
