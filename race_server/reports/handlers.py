"""The request `report`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from engine.refusal import Refusal
from race_server.club.queries import ClubQueries
from race_server.gateway.caller import Caller, TooFast
from race_server.gateway.inputs import checked_text
from race_server.gateway.routes import Routes, never
from race_server.identity.identities import Identities
from race_server.parties.visits import Visits
from race_server.protocol.identity import is_player_id
from race_server.protocol.reports import Report
from race_server.reports import evidence
from race_server.reports.report_log import REPORT_LOG, Filed, merge, open_report
from race_server.store import Store
from race_server.support import logger
from race_server.support.metrics import Metrics
from race_server.tournaments.tournament_type import Tournaments

_HOUR = 3_600_000


class ReportServices(NamedTuple):
    store: Store
    queries: ClubQueries
    visits: Visits
    tournaments: Tournaments
    identities: Identities
    metrics: Metrics
    # Queues a webhook, if there are any, for a filing and the number of its player's report.
    announce: Callable[[Filed, int], Awaitable[None]] | None
    # A crowd that reports one player would otherwise conflict on that log again and again.
    appending: asyncio.Lock


routes = Routes[ReportServices]()


@routes.handles(Report, is_change=never)
async def report(services: ReportServices, caller: Caller, request: Report) -> None:
    """The reply is the same for a repeat, so it tells nothing of anyone else's reports."""
    store, player, reporter = services.store, request.player, caller.player
    reason = checked_text(request.reason, caller.limits.chat_length, "reason")
    if player == reporter:
        raise Refusal("bad_request", "report_yourself", "you can't report yourself")
    if not is_player_id(player):
        raise Refusal("bad_request", "report_no_person", "only a person can be reported")
    _spend_on_report(caller)
    if request.match is None:
        found = await evidence.from_profile(services.queries, player)
    else:
        visited = await services.visits.visit_either(caller, request.match, if_removed=True)
        found = await evidence.from_match(store, services.tournaments, caller, visited, player)
    if (await services.identities.accounts([player]))[player].erased:
        raise Refusal("not_found", "player_erased", "that player has been erased")
    filed = Filed(caller.clock(), player, reporter, caller.name, reason, *found)
    async with services.appending:
        reports, added = await REPORT_LOG.append(
            store, player, lambda stored: merge(open_report(stored), filed)
        )
    assert reports is not None
    first, *later = (each for each in reports[-1].filings if each.reporter == reporter)
    if added and not later:
        services.metrics.reports.inc()
        logger.info("player reported", player=player, match=found.match)
    # For a repeat too, since it may be the retry of a request whose node died at this point.
    if services.announce:
        await services.announce(first, len(reports))


def _spend_on_report(caller: Caller) -> None:
    quota, limits, now = caller.quota, caller.limits, caller.clock()
    own = quota.allowance(("reports", caller.player), limits.player_reports, now, _HOUR)
    shared = quota.allowance("reports", limits.address_reports, now, _HOUR)
    allowances = [own] if quota.local else [own, shared]
    if wait := max(each.wait(now) for each in allowances):
        raise TooFast(wait, "too_many_reports", "too many reports in an hour: try again later")
    for each in allowances:
        each.spend()
