"""Builds a node from its settings, and starts its background work."""

from contextlib import AsyncExitStack

from engine.race.settings import DAY, milliseconds
from race_server.club.ledger import Ledger
from race_server.matches.creator import MatchCreator
from race_server.matches.keeper import Keeper
from race_server.matches.presence import Presence
from race_server.modes.node import Node
from race_server.persistence.server_log import load_secret
from race_server.process.config import Config
from race_server.runtime.registry import Rooms
from race_server.solving.solver import Solver
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks


async def start_node(config: Config, stack: AsyncExitStack) -> Node:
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
    creator = MatchCreator(store, clock, secret, rooms, solver.rivals, limits.race)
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
        creator,
        keeper,
        ledger,
    )
