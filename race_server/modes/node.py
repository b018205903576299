"""The services of one server process, as modes and handlers use them."""

from typing import NamedTuple

from engine.race import Race
from race_server.club import projections
from race_server.club.devices import Devices
from race_server.club.indexes import Indexes
from race_server.club.ledger import Ledger
from race_server.matches.creator import MatchCreator
from race_server.matches.match_type import Matches
from race_server.matches.public_races import PublicRaces
from race_server.modes.result_recorder import ResultRecorder
from race_server.persistence.server_log import Secret
from race_server.runtime.presence import Presence
from race_server.runtime.runtime import Runtime
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks


class Node(NamedTuple):
    store: Store
    secret: Secret
    clock: Clock
    limits: Limits
    metrics: Metrics
    tasks: Tasks
    runtime: Runtime
    presence: Presence
    solver: Solver
    matches: Matches
    creator: MatchCreator
    public_races: PublicRaces
    recorder: ResultRecorder
    ledger: Ledger

    @property
    def devices(self) -> Devices:
        return Devices(self.store, self.secret, self.ledger)

    async def club(self) -> Indexes:
        """The indexes, with every match in them that this node has seen finish."""
        await self.recorder.record()
        return await Indexes.current(self.store)

    async def project(self, race: Race) -> None:
        """For a finished match that another node may not have settled yet."""
        await projections.project(self.store, self.ledger, [race])
