"""Starts the club on a node: projecting the ledger, the daily deal, and its routes."""

from collections.abc import Awaitable, Callable

from race_server.club import handlers
from race_server.club.daily import DailyDeals
from race_server.club.ledger import LEDGER
from race_server.club.projector import CAREERS, CLAIM_LASTS, ClubProjector
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.club.services import ClubServices
from race_server.gateway.foundation import Foundation
from race_server.matches.services import MatchServices
from race_server.runtime.claims import Claim


def start_club(
    base: Foundation,
    matches: MatchServices,
    recorder: ResultRecorder,
    current_player: Callable[[str], Awaitable[str]],
) -> ClubServices:
    store = base.store
    projector = ClubProjector(store, CAREERS, Claim(store, base.clock, "projector", CLAIM_LASTS))
    queries = ClubQueries(store, recorder, projector, base.runtime.poll(LEDGER, projector.catch_up))
    daily = DailyDeals(
        store,
        base.secret,
        base.clock,
        base.limits,
        base.solver,
        matches.matches,
        matches.creator,
        recorder,
        queries,
    )
    services = ClubServices(store, base.clock, matches.matches, queries, daily, current_player)
    base.router.add(services, *handlers.ROUTES)
    return services
