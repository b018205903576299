"""Starts the club on a node: recording results, projecting the ledger, and its routes."""

from collections.abc import Awaitable, Callable

from race_server.club import handlers
from race_server.club.ledger import LEDGER, Ledger
from race_server.club.projector import CAREERS, CLAIM_LASTS, ClubProjector
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.club.services import ClubServices
from race_server.gateway.foundation import Foundation
from race_server.matches.services import MatchServices
from race_server.runtime.claims import Claim


def start_club(
    base: Foundation, matches: MatchServices, current_player: Callable[[str], Awaitable[str]]
) -> ClubServices:
    store, ledger = base.store, Ledger(base.store)
    recorder = ResultRecorder(store, ledger, matches.matches)
    projector = ClubProjector(store, CAREERS, Claim(store, base.clock, "projector", CLAIM_LASTS))
    queries = ClubQueries(store, recorder, projector, base.runtime.poll(LEDGER, projector.catch_up))
    services = ClubServices(
        store=store,
        secret=base.secret,
        clock=base.clock,
        limits=base.limits,
        solver=base.solver,
        matches=matches.matches,
        creator=matches.creator,
        ledger=ledger,
        recorder=recorder,
        queries=queries,
        current_player=current_player,
    )
    base.router.add(services, *handlers.ROUTES)
    return services
