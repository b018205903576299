"""The services of one server process, as modes and handlers use them."""

from typing import NamedTuple

from race_server.club.devices import Devices
from race_server.club.identities import Identities
from race_server.club.ledger import Ledger
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.matches.creator import MatchCreator
from race_server.matches.match_type import Matches
from race_server.matches.public_races import PublicRaces
from race_server.parties.follower import PartyFollower
from race_server.parties.party_type import Parties
from race_server.persistence.server_log import Secret
from race_server.protocol.club_replies import Series
from race_server.runtime.presence import Presence
from race_server.runtime.runtime import Runtime
from race_server.runtime.store_watch import StoreWatch
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.support.metrics import Metrics
from race_server.support.shared_runs import SharedRuns
from race_server.support.tasks import Tasks
from race_server.tournaments.follower import TournamentFollower
from race_server.tournaments.tournament_type import Tournaments


class Node(NamedTuple):
    store: Store
    store_watch: StoreWatch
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
    parties: Parties
    party_follower: PartyFollower
    tournaments: Tournaments
    tournament_follower: TournamentFollower
    public_races: PublicRaces
    recorder: ResultRecorder
    ledger: Ledger
    queries: ClubQueries
    identities: Identities
    devices: Devices
    series_tables: SharedRuns[Series]
