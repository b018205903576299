"""The requests `rematch` and `next_round`. Both lead to the party's one current match."""

from collections.abc import Callable, Mapping

from engine.party import Party
from engine.party.table import row_id
from engine.race import Race, Settings
from engine.race.decide.host import require_private_ghosts
from engine.race.handicaps import was_lopsided
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches import specs
from race_server.matches.codes import no_series
from race_server.matches.initial_events import Handicaps, MatchSpec
from race_server.parties.founding import for_party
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
    party = await services.visits.open_to(caller, request.series, no_series)
    visited = await services.visits.visit_party(party)
    return await _next_match(services, caller, visited, request.public, new_series=False)


@routes.handles(requests.Rematch)
async def rematch(services: PartyServices, caller: Caller, request: requests.Rematch) -> MatchCode:
    visited = await services.visits.visit_either(caller, request.match)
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
        rights = Rights.of(caller, now)
        return rights.next_match(public, new_series=new_series)

    def may_open(party: Party, last: Race | None) -> None:
        plan(party, last)
        caller.spend_on_new_match()

    arrival = plan(visited.party, visited.latest).party
    visited = await services.visits.adopted(visited)
    assert visited.party is not None
    party = await services.visits.ask_party(visited.party, list(arrival))
    await services.accounts.catch_up(party.code)
    race = await _current_match(services, party.code, caller.player, may_open, public)
    # Someone else may have opened it first, and on other terms.
    if changes := plan(services.parties.open(party.code).state or party, race).match:
        await services.matches.open(race.info.match).ask(*changes)
    return MatchCode(race.info.match)


async def _current_match(
    services: PartyServices,
    code: str,
    asker: str,
    may_open: Callable[[Party, Race | None], None],
    public: bool | None,
) -> Race:
    """The party's unfinished match, which is a new one if the last is over.

    `may_open` gets the party and its last match before one is made, and can refuse.
    """
    while True:
        party = await services.follower.settle(code)
        last = await services.matches.find_readable(party.match) if party.match else None
        if last and not last.info.finish:
            return last
        if party.closed:
            may_open(party, last)
            await _open_next(services, party, last, asker, public)


async def _open_next(
    services: PartyServices, party: Party, last: Race | None, asker: str, public: bool | None
) -> None:
    """Make the match that follows `last`. The asker stands in if no host is there.

    A quick race's party, which has never had a host, becomes the asker's.
    """
    if last:
        # The ledger must have a series' rounds in their order.
        await services.recorder.record([last])
    present = {asker, *(player for player, person in party.people.items() if person.sessions)}
    host = next((host for host in party.hosts if host in present), asker)
    series = await services.founder.next_series(party) if party.series_is_over else party.series

    async def spec() -> MatchSpec:
        if last:
            terms = await specs.rematch(services.solver, last, host)
            teams, goals = (_lasting(party, last, x) for x in (last.info.teams, last.info.goals))
            handicaps = Handicaps(goals, last.info.evened, was_lopsided(last))
            is_same_kind = last.info.origin.kind != "practice"
            terms = terms._replace(teams=teams, handicaps=handicaps) if is_same_kind else terms
            terms = terms._replace(hints_for=last.info.hints_for)
        else:
            opened = party.current
            settings, bots = (opened.settings, opened.bots) if opened else (Settings(), ())
            terms = await specs.new_race(services.solver, host, settings, None, bots)
        if public is not None:
            terms = terms._replace(settings=terms.settings._replace(public=public))
        if terms.policy.always_private:
            require_private_ghosts(terms.settings)
        # Guests can't follow into a private match, so it does not wait for them.
        expected = (
            player
            for player in (host, *(last.info.seat_numbers if last else ()))
            if player in present
            and (terms.settings.public or party.person(player).member or player == host)
        )
        terms = for_party(terms, party, series, tuple(dict.fromkeys(expected)))
        return terms._replace(hosts=(asker,)) if party.never_had_hosts else terms

    key = f"party/{party.code}/{party.founded.at}/{party.opened}"
    race = await services.creator.create(key, spec, lambda race: race.info.party == party.code)
    await services.founder.make_current(party, race)


def _lasting(party: Party, last: Race, chosen: Mapping[str, int]) -> dict[str, int]:
    """The teams or goals of all who raced, and of the party's people who sat the race out."""
    if not chosen:
        return {}
    rows = {player: player for player in chosen if player in party.people}
    for who in (seat.who for seat in last.seats.values()):
        rows[who.player] = row_id(who.player, who.name, who.kind, who.script is not None)
    return {row: chosen[player] for player, row in rows.items() if player in chosen}
