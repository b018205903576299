"""From one race to the next. Every way of asking leads to the party's one match in hand."""

from engine.party import Party
from engine.party.decide import require_not_banned
from engine.race import Race, decide
from engine.race import commands as cmd
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches.lookup import ask_match
from race_server.parties import founding
from race_server.parties.heats import require_no_heat
from race_server.parties.services import PartyServices
from race_server.parties.visits import arrive, invited_to, sight
from race_server.protocol import club_requests, requests
from race_server.protocol.replies import MatchCode

routes = Routes[PartyServices]()


@routes.handles(club_requests.NextRound)
async def next_round(
    services: PartyServices, caller: Caller, request: club_requests.NextRound
) -> MatchCode:
    party = await invited_to(services, caller, request.series, "series")
    if await services.heats.is_tournament(party.code):
        raise Refusal("forbidden", "tournament_draws_rounds", "a tournament draws its own rounds")

    def may_open(party: Party, _: Race | None) -> None:
        if party.series_is_over:
            raise Refusal("wrong_phase", "series_over", "the series is over")
        caller.spend_on_new_match()

    race = await founding.match_in_hand(services, party.code, caller.player, may_open)
    return MatchCode(race.table.match)


@routes.handles(requests.Rematch)
async def rematch(services: PartyServices, caller: Caller, request: requests.Rematch) -> MatchCode:
    race = await ask_match(services.matches, caller, request.match)
    require_no_heat(race, "it has no rematch")
    if not race.table.finish:
        raise Refusal("wrong_phase", "rematch_after_finish", "a rematch comes after the finish")
    party = await founding.party_of(services, race)
    seen = sight(caller, race, party)
    # Matches that had no party are chained, each to its rematch, until one has.
    while race.table.finish and (code := await _chained(services, caller, race, party)):
        race = await services.matches.open(code).ask()
        party = await founding.party_of(services, race)

    def require_way_in(to: Race | None) -> None:
        admission = party.admission(caller.player) if party else None
        has_code = admission == "member" or (to and not party and to.seat_of(caller.player))
        invited = seen.inside and admission != "barred"
        if not (has_code or invited or (to and seen.leads_to(to.table.settings))):
            raise Refusal(
                "forbidden",
                "next_race_private",
                "the next race is private: ask its host for the link",
            )

    def may_open(party: Party, last: Race | None) -> None:
        require_way_in(last)
        players = {id for id, x in party.people.items() if x.seated} | set(party.hosts)
        if caller.player not in players and any(party.person(x).sessions for x in players):
            raise Refusal("forbidden", "players_rematch", "only its players can ask for a rematch")
        caller.spend_on_new_match()

    if party:
        require_not_banned(party, caller.player)
        await arrive(services, caller, party, invited=seen.inside)
        race = await founding.match_in_hand(services, party.code, caller.player, may_open)
    elif race.table.finish:
        decide(race, cmd.Rematch(caller.player, ""), services.clock())
        require_way_in(race if race.table.settings.public else None)
        race = await _found_after(services, caller, race)
    require_way_in(race)
    return MatchCode(race.table.match)


async def _chained(
    services: PartyServices, caller: Caller, race: Race, party: Party | None
) -> str | None:
    """The rematch of a match without a party, or of the final of a first-release series."""
    if party is None:
        return race.table.rematch
    if party.match and party.series_is_over:
        final = await services.matches.find_readable(party.match)
        return final.table.rematch if final else None
    return None


async def _found_after(services: PartyServices, caller: Caller, last: Race) -> Race:
    table, player = last.table, caller.player
    caller.spend_on_new_match()
    owner = table.host if table.host and not table.imported else player
    seat = last.seat_of(owner)
    name = seat.who.name if seat else caller.name if owner == player else ""
    key = f"after/{table.match}/{table.created_at}"
    party = await founding.found(services, key, owner, name, after=last)
    if not party.opened:
        await founding.open_next(services, party, last, player)
    party = await services.parties.open(party.code).ask()
    assert party.match is not None
    await services.matches.open(table.match).ask(cmd.Rematch(player, party.match))
    return await services.matches.open(party.match).ask()
