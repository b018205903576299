"""Starts parties on a node: their aggregates, followers, chores and routes."""

from functools import partial

from race_server.club.result_recorder import ResultRecorder
from race_server.club.services import ClubServices
from race_server.gateway.foundation import Foundation
from race_server.identity.identities import Identities
from race_server.matches.services import MatchServices
from race_server.parties import handlers
from race_server.parties.accounts import AccountFollower
from race_server.parties.deal_follower import DealFollower
from race_server.parties.follower import PartyFollower, session_corrections
from race_server.parties.founding import Founder
from race_server.parties.heats import Heats
from race_server.parties.indexes import delete_unused_parties
from race_server.parties.overlays import Overlays
from race_server.parties.party_type import party_type
from race_server.parties.series import SeriesTables
from race_server.parties.services import PartyServices
from race_server.parties.visits import Visits


def start_parties(
    base: Foundation,
    matches: MatchServices,
    club: ClubServices,
    recorder: ResultRecorder,
    identities: Identities,
    heats: Heats,
) -> PartyServices:
    store, runtime = base.store, base.runtime
    parties = runtime.register(party_type(base.limits.race))
    if base.retention is not None:
        runtime.every_second(partial(delete_unused_parties, store, base.clock, base.retention))
    deals = DealFollower(parties, matches.matches, recorder)
    follower = PartyFollower(store, parties, matches.matches, deals)
    parties.correct_each_second(partial(session_corrections, runtime.presence))
    founder = Founder(
        store, base.secret, base.clock, matches.matches, club.queries, parties, follower
    )
    visits = Visits(store, base.clock, matches.matches, parties, founder, deals, heats)
    services = PartyServices(
        store=store,
        secret=base.secret,
        clock=base.clock,
        limits=base.limits,
        presence=runtime.presence,
        solver=base.solver,
        matches=matches.matches,
        creator=matches.creator,
        public_races=matches.public_races,
        topics=base.topics,
        recorder=recorder,
        queries=club.queries,
        daily=club.daily,
        parties=parties,
        follower=follower,
        deals=deals,
        accounts=AccountFollower(parties, identities),
        founder=founder,
        visits=visits,
        overlays=Overlays(store, parties, visits),
        series=SeriesTables(matches.matches, club.queries, follower),
        heats=heats,
    )
    base.router.add(services, *handlers.ROUTES)
    return services
