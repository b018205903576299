"""What the HTTP routes are given."""

from collections.abc import Callable
from typing import NamedTuple

from race_server.gateway.ping import StoreWatch
from race_server.runtime.server_log import Secret
from race_server.solving.solver import Solver
from race_server.store import Store, StoreError
from race_server.support.metrics import Metrics
from race_server.tournaments.services import TournamentServices


class SiteServices(NamedTuple):
    store: Store
    store_watch: StoreWatch
    store_failed: Callable[[StoreError], None]
    secret: Secret
    metrics: Metrics
    solver: Solver
    tournaments: TournamentServices
