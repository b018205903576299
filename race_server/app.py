"""Wiring: `async with serve(Config()) as server` runs a node in this event loop."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import NamedTuple

from engine.race.settings import DAY, milliseconds
from race_server import listening
from race_server.config import Config, StartError
from race_server.gateway.addresses import origin_of
from race_server.gateway.gateway import Gateway, Policy
from race_server.metrics import Metrics
from race_server.records.club.ledger import Ledger
from race_server.records.server_log import load_secret
from race_server.rooms.founder import Founder
from race_server.rooms.keeper import Keeper
from race_server.rooms.node import Node
from race_server.rooms.presence import Presence
from race_server.rooms.rooms import Rooms
from race_server.rooms.solver import Solver
from race_server.store import StoreError
from race_server.tasks import Tasks

__all__ = ["Config", "Server", "StartError", "serve"]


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
            node = await _start_node(config, stack)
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


async def _start_node(config: Config, stack: AsyncExitStack) -> Node:
    store = await config.open_store()
    stack.push_async_callback(store.close)
    secret = await load_secret(store)
    clock, limits, metrics, tasks = config.clock, config.limits, Metrics(), Tasks()
    # Other nodes must know of this one before it seats anybody.
    presence = Presence(store)
    await presence.beat(clock())
    rooms = Rooms(store, clock, limits.race, metrics, tasks)
    solver = Solver(rooms, tasks, limits.solver_queue, config.ready_deals, config.par)
    stack.push_async_callback(solver.close)
    stack.push_async_callback(tasks.close)
    founder = Founder(store, clock, secret, rooms, solver.rivals, limits.race)
    days = config.retention_days
    ledger = Ledger(store)
    retention = milliseconds(days * DAY) if days else None
    keeper = Keeper(store, ledger, clock, rooms, presence, retention)
    tasks.start(keeper.run())
    tasks.start(keeper.keep_settling())
    return Node(
        store,
        secret,
        clock,
        limits,
        metrics,
        tasks,
        rooms,
        presence,
        solver,
        founder,
        keeper,
        ledger,
    )
