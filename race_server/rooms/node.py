"""One server process's matches, with all that keeps them going."""

from typing import NamedTuple

from race_server.clock import Clock
from race_server.limits import Limits
from race_server.metrics import Metrics
from race_server.records.server_log import Secret
from race_server.rooms.founder import Founder
from race_server.rooms.keeper import Keeper
from race_server.rooms.presence import Presence
from race_server.rooms.rooms import Rooms
from race_server.rooms.solver import Solver
from race_server.store import Store
from race_server.tasks import Tasks


class Node(NamedTuple):
    store: Store
    secret: Secret
    clock: Clock
    limits: Limits
    metrics: Metrics
    tasks: Tasks
    rooms: Rooms
    presence: Presence
    solver: Solver
    founder: Founder
    keeper: Keeper
