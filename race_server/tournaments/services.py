"""What the handlers in this folder are given."""

from typing import NamedTuple

from race_server.matches.match_type import Matches
from race_server.parties.services import PartyServices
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
    parties: PartyServices
    tournaments: Tournaments
    follower: TournamentFollower
    topics: TopicServices
