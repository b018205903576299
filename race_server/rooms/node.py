"""One server process's matches, with all that keeps them going."""

from typing import NamedTuple

from engine.race import Race
from race_server.clock import Clock
from race_server.limits import Limits
from race_server.metrics import Metrics
from race_server.records import projections
from race_server.records.club.devices import Devices
from race_server.records.club.indexes import Indexes
from race_server.records.club.ledger import Ledger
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
    ledger: Ledger

    @property
    def devices(self) -> Devices:
        return Devices(self.store, self.secret, self.ledger)

    async def club(self) -> Indexes:
        """The indexes, with every match in them that this node has seen finish."""
        await self.keeper.settle()
        return await Indexes.current(self.store)

    async def project(self, race: Race) -> None:
        """For a finished match that another node may not have settled yet."""
        await projections.project(self.store, self.ledger, [race])
