"""What the handlers in this folder are given."""

from typing import NamedTuple

from race_server.matches.match_type import Matches
from race_server.parties.founding import Founder
from race_server.parties.overlays import Overlays
from race_server.parties.party_type import Parties
from race_server.parties.visits import Visits
from race_server.runtime.server_log import Secret
from race_server.runtime.topics import TopicServices
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.tournaments.follower import TournamentFollower
from race_server.tournaments.tournament_type import Tournaments


class TournamentServices(NamedTuple):
    store: Store
    secret: Secret
    clock: Clock
    limits: Limits
    matches: Matches
    parties: Parties
    founder: Founder
    visits: Visits
    overlays: Overlays
    tournaments: Tournaments
    follower: TournamentFollower
    topics: TopicServices
