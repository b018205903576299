"""What the handlers in this folder are given."""

from typing import NamedTuple

from race_server.club.daily import DailyDeals
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.matches.creator import MatchCreator
from race_server.matches.match_type import Matches
from race_server.matches.public_races import PublicRaces
from race_server.parties.accounts import AccountFollower
from race_server.parties.deal_follower import DealFollower
from race_server.parties.follower import PartyFollower
from race_server.parties.founding import Founder
from race_server.parties.heats import Heats
from race_server.parties.overlays import Overlays
from race_server.parties.party_type import Parties
from race_server.parties.series import SeriesTables
from race_server.parties.visits import Visits
from race_server.runtime.server_log import Secret
from race_server.runtime.topics import TopicServices
from race_server.solving.solver import Solver
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.limits import Limits


class PartyServices(NamedTuple):
    store: Store
    secret: Secret
    clock: Clock
    limits: Limits
    solver: Solver
    matches: Matches
    creator: MatchCreator
    public_races: PublicRaces
    topics: TopicServices
    recorder: ResultRecorder
    queries: ClubQueries
    daily: DailyDeals
    parties: Parties
    follower: PartyFollower
    deals: DealFollower
    accounts: AccountFollower
    founder: Founder
    visits: Visits
    overlays: Overlays
    series: SeriesTables
    heats: Heats
