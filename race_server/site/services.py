"""What the HTTP routes are given."""

from collections.abc import Callable
from typing import NamedTuple

from race_server.gateway.ping import StoreWatch
from race_server.matches.match_type import Matches
from race_server.parties.follower import PartyFollower
from race_server.parties.founding import Founder
from race_server.parties.party_type import Parties
from race_server.parties.series import SeriesTables
from race_server.runtime.server_log import Secret
from race_server.solving.solver import Solver
from race_server.store import Store, StoreError
from race_server.support.clock import Clock
from race_server.support.metrics import Metrics
from race_server.tournaments.follower import TournamentFollower


class SiteServices(NamedTuple):
    store: Store
    store_watch: StoreWatch
    store_failed: Callable[[StoreError], None]
    secret: Secret
    metrics: Metrics
    solver: Solver
    clock: Clock
    matches: Matches
    parties: Parties
    party_follower: PartyFollower
    founder: Founder
    series: SeriesTables
    tournament_follower: TournamentFollower
