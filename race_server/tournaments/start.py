"""Starts tournaments on a node: their aggregates, followers, chores and routes."""

from collections.abc import Callable

from race_server.club.services import ClubServices
from race_server.gateway.foundation import Foundation
from race_server.identity.identities import Identities
from race_server.parties.heats import Heats
from race_server.parties.services import PartyServices
from race_server.tournaments import handlers
from race_server.tournaments.follower import Announce, TournamentFollower
from race_server.tournaments.heat_rules import HeatRules
from race_server.tournaments.heats import HeatMaker
from race_server.tournaments.indexes import TournamentRetention
from race_server.tournaments.services import TournamentServices
from race_server.tournaments.tournament_type import tournament_type


def start_tournaments(
    base: Foundation,
    club: ClubServices,
    identities: Identities,
    start_parties: Callable[[Heats], PartyServices],
    announce: Announce,
) -> TournamentServices:
    """It starts parties too: they need the rules for heats, and each tournament has a party."""
    store, clock, solver, matches = base.store, base.clock, base.solver, club.matches
    tournaments = base.runtime.register(tournament_type(base.limits.race))
    maker = HeatMaker(club.creator, solver.bots, clock)
    follower = TournamentFollower(
        store,
        clock,
        tournaments,
        matches,
        maker,
        solver,
        club.queries,
        club.recorder,
        identities,
        announce,
    )
    if base.retention is not None:
        base.runtime.every_second(TournamentRetention(store, clock, base.retention).delete_finished)
    services = TournamentServices(
        store=store,
        secret=base.secret,
        clock=clock,
        limits=base.limits,
        matches=matches,
        parties=start_parties(HeatRules(matches, tournaments, follower, clock, base.limits.race)),
        tournaments=tournaments,
        follower=follower,
        topics=base.topics,
    )
    base.router.add(services, handlers.routes)
    return services
