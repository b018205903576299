"""Starts tournaments on a node: their aggregates, followers, chores and routes."""

from collections.abc import Callable
from functools import partial

from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.gateway.foundation import Foundation
from race_server.identity.identities import Identities
from race_server.matches.services import MatchServices
from race_server.parties.heats import Heats
from race_server.parties.services import PartyServices
from race_server.tournaments import handlers
from race_server.tournaments.accounts import Accounts
from race_server.tournaments.follower import Announce, TournamentFollower
from race_server.tournaments.heat_rules import HeatRules
from race_server.tournaments.heats import HeatMaker
from race_server.tournaments.indexes import delete_old_tournaments
from race_server.tournaments.services import TournamentServices
from race_server.tournaments.tournament_type import tournament_type


def start_tournaments(
    base: Foundation,
    match_services: MatchServices,
    queries: ClubQueries,
    recorder: ResultRecorder,
    identities: Identities,
    start_parties: Callable[[Heats], PartyServices],
    announce: Announce,
) -> tuple[TournamentServices, PartyServices]:
    """It starts parties too: they need the rules for heats, and each tournament has a party."""
    store, clock, solver, matches = base.store, base.clock, base.solver, match_services.matches
    tournaments = base.runtime.register(tournament_type(base.limits.race))
    maker = HeatMaker(match_services.creator, solver.bots, clock)
    follower = TournamentFollower(
        store,
        clock,
        tournaments,
        matches,
        maker,
        solver,
        queries,
        recorder,
        Accounts(identities),
        announce,
    )
    if base.retention is not None:
        base.runtime.every_second(partial(delete_old_tournaments, store, clock, base.retention))
    parties = start_parties(HeatRules(matches, tournaments, follower, clock, base.limits.race))
    services = TournamentServices(
        store=store,
        secret=base.secret,
        clock=clock,
        limits=base.limits,
        matches=matches,
        parties=parties.parties,
        founder=parties.founder,
        visits=parties.visits,
        overlays=parties.overlays,
        tournaments=tournaments,
        follower=follower,
        topics=base.topics,
    )
    base.router.add(services, handlers.routes)
    return services, parties
