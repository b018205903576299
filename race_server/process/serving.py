"""Opens a node to the network, and drains it on the way out."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from race_server.handlers.gateway import Gateway, Policy
from race_server.modes.node import Node
from race_server.process import listening
from race_server.process.config import Config, StartError
from race_server.process.wiring import start_node
from race_server.store import StoreError
from race_server.transport.addresses import origin_of


class Server(NamedTuple):
    """`url` works on this machine, and `lan_url`, if there is one, for friends on the network."""

    url: str
    lan_url: str | None
    port: int
    node: Node
    gateway: Gateway

    @property
    def connections(self) -> int:
        return len(self.gateway.sessions)


@asynccontextmanager
async def serve(config: Config, listener: socket.socket | None = None) -> AsyncIterator[Server]:
    """Raises `StartError`. On the way out it drains, and tells every client to reconnect."""
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listener or listening.listen(config.host, config.port))
        try:
            node = await start_node(config, stack)
        except StoreError as error:
            raise StartError(str(error)) from None
        lan_url = listening.lan_url(listener)
        origins = [origin_of(url) for url in (*config.allowed_origins, config.public_url) if url]
        gateway = Gateway(
            node,
            Policy(config.rate_limit, origins, config.trusted_proxies, config.public_url, lan_url),
        )
        node.tasks.start(gateway.run())
        stack.push_async_callback(gateway.drain)
        server = Server(
            listening.local_url(listener), lan_url, listener.getsockname()[1], node, gateway
        )
        door = await asyncio.get_running_loop().create_server(
            gateway.new_socket, sock=listener, backlog=listening.BACKLOG
        )
        stack.callback(door.close)
        yield server
