"""The parts of one running node. Only the code that starts and stops a node sees them all."""

from typing import TYPE_CHECKING, NamedTuple

from race_server.club.ledger import Ledger
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.gateway.gateway import GatewayServices
from race_server.identity.identities import Identities
from race_server.matches.creator import MatchCreator
from race_server.matches.match_type import Matches
from race_server.matches.public_races import PublicRaces
from race_server.parties.follower import PartyFollower
from race_server.parties.party_type import Parties
from race_server.parties.services import PartyServices
from race_server.runtime.presence import Presence
from race_server.runtime.runtime import Runtime
from race_server.runtime.server_log import Secret
from race_server.site.services import SiteServices
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.support.metrics import Metrics
from race_server.support.tasks import Tasks
from race_server.tournaments.follower import TournamentFollower
from race_server.tournaments.tournament_type import Tournaments

if TYPE_CHECKING:
    from race_server.process.webhooks import Webhooks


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
    parties: Parties
    party_follower: PartyFollower
    tournaments: Tournaments
    tournament_follower: TournamentFollower
    public_races: PublicRaces
    recorder: ResultRecorder
    ledger: Ledger
    queries: ClubQueries
    identities: Identities
    party_services: PartyServices
    gateway_services: GatewayServices
    site_services: SiteServices
    webhooks: "Webhooks | None"
