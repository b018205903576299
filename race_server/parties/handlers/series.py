"""The table of a series."""

from copy import copy
from functools import partial

from engine.party import Party
from engine.party.table import add_up
from engine.refusal import Refusal
from race_server.club.points import points_table, scores_of
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code
from race_server.gateway.routes import Routes
from race_server.parties import series
from race_server.parties.services import PartyServices
from race_server.parties.visits import open_to
from race_server.protocol import club_replies as replies
from race_server.protocol import club_requests as requests
from race_server.support.pacing import take_turn

routes = Routes[PartyServices]()


@routes.handles(requests.Series, only_reads=True)
async def series_table(
    services: PartyServices, caller: Caller, request: requests.Series
) -> replies.Series:
    party = await open_to(services, caller, request.series, "series")
    return await series_state(services, party, checked_code(request.series))


async def series_state(services: PartyServices, party: Party, code: str) -> replies.Series:
    if party.founded.rounds is None:
        raise Refusal(
            "not_found", "no_series", "there is no series {code} on this server", code=code
        )
    # A copy, since a reply gets its request's id.
    return copy(
        await services.series_tables.get(code, partial(_series_state, services, party, code))
    )


async def _series_state(services: PartyServices, party: Party, code: str) -> replies.Series:
    now = await series.standing(services, party, code)
    scores = []
    for played in now.played:
        scores.append(scores_of(played))
        await take_turn()
    rows = add_up(scores)
    careers = await (await services.club.queries.indexes()).careers([row.player for row in rows])
    rows = [row._replace(name=careers[row.player].name or row.name) for row in rows]
    table = points_table(rows, scores, now.rounds)
    return replies.Series(
        series=code,
        rounds=now.rounds,
        played=len(now.played),
        match=now.latest.info.match if now.latest else None,
        phase=now.latest.info.phase if now.latest else "finished",
        finished=now.finished,
        matches=[result.match for result in now.played],
        table=table.rows,
        winners=table.outcome.winners,
        outcome=table.outcome,
        teams=table.teams,
    )
