"""What a node gives each feature to start on."""

from typing import NamedTuple

from race_server.gateway.routes import Router
from race_server.runtime.runtime import Runtime
from race_server.runtime.server_log import Secret
from race_server.runtime.topics import TopicServices
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.limits import Limits


class Foundation(NamedTuple):
    """The gateway and each feature's `start.py` see all of this. Handlers get only their part."""

    store: Store
    secret: Secret
    clock: Clock
    limits: Limits
    runtime: Runtime
    topics: TopicServices
    solver: Solver
    router: Router
    # Milliseconds after which what has finished is deleted, or None for never.
    retention: int | None
