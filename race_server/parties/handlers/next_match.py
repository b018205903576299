"""From one race to the next. Every way of asking leads to the party's one current match."""

from engine.party import Party
from engine.race import Race
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.parties import founding, visits
from race_server.parties.rights import Plan, Rights
from race_server.parties.services import PartyServices
from race_server.parties.visits import Visit
from race_server.protocol import club_requests, requests
from race_server.protocol.replies import MatchCode

routes = Routes[PartyServices]()


@routes.handles(club_requests.NextRound)
async def next_round(
    services: PartyServices, caller: Caller, request: club_requests.NextRound
) -> MatchCode:
    party = await visits.open_to(services, caller, request.series, "series")
    visited = await visits.visit_party(services, party)
    return await _next_match(services, caller, visited, request.public, new_series=False)


@routes.handles(requests.Rematch)
async def rematch(services: PartyServices, caller: Caller, request: requests.Rematch) -> MatchCode:
    visited = await visits.visit_either(services, caller, request.match)
    return await _next_match(services, caller, visited, request.public, new_series=True)


async def _next_match(
    services: PartyServices,
    caller: Caller,
    visited: Visit,
    public: bool | None,
    *,
    new_series: bool,
) -> MatchCode:
    def plan(party: Party | None, latest: Race | None) -> Plan:
        now = visited._replace(party=party, latest=latest)
        rights = Rights(now, caller, services.clock(), services.limits.race)
        return rights.next_match(public, new_series=new_series)

    def may_open(party: Party, last: Race | None) -> None:
        plan(party, last)
        caller.spend_on_new_match()

    arrival = plan(visited.party, visited.latest).party
    visited = await visits.adopted(services, visited)
    assert visited.party is not None
    party = await visits.tell(services, visited.party, list(arrival))
    await services.accounts.catch_up(party.code)
    race = await founding.current_match(services, party.code, caller.player, may_open, public)
    # Someone else may have opened it first, and on other terms.
    if changes := plan(services.parties.open(party.code).state or party, race).match:
        await services.matches.open(race.info.match).ask(*changes)
    return MatchCode(race.info.match)
