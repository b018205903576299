"""From one race to the next. Every way of asking leads to the party's one match in hand."""

from engine.party import Party
from engine.party.decide import require_not_banned
from engine.race import Race, Refusal, decide
from engine.race import commands as cmd
from race_server.handlers.context import RequestContext
from race_server.handlers.heats import require_no_heat
from race_server.handlers.routes import handles
from race_server.handlers.visiting import arrive, invited_to, sight
from race_server.modes import party as parties
from race_server.protocol import club_requests, requests
from race_server.protocol.replies import MatchCode


@handles(club_requests.NextRound)
async def next_round(context: RequestContext, request: club_requests.NextRound) -> MatchCode:
    party = await invited_to(context, request.series, "series")
    if await context.node.tournaments.find(party.code):
        raise Refusal("forbidden", "a tournament draws its own rounds")

    def may_open(party: Party, _: Race | None) -> None:
        if party.series_is_over:
            raise Refusal("wrong_phase", "the series is over")
        context.spend_on_new_match()

    race = await parties.match_in_hand(context.node, party.code, context.player, may_open)
    return MatchCode(race.table.match)


@handles(requests.Rematch)
async def rematch(context: RequestContext, request: requests.Rematch) -> MatchCode:
    node, race = context.node, await context.ask(request.match)
    require_no_heat(race, "it has no rematch")
    if not race.table.finish:
        raise Refusal("wrong_phase", "a rematch comes after the finish")
    party = await parties.party_of(node, race)
    seen = sight(context, race, party)
    # Matches that had no party are chained, each to its rematch, until one has.
    while race.table.finish and (code := await _chained(context, race, party)):
        race = await node.matches.open(code).ask()
        party = await parties.party_of(node, race)

    def require_way_in(to: Race | None) -> None:
        admission = party.admission(context.player) if party else None
        has_code = admission == "member" or (to and not party and to.seat_of(context.player))
        invited = seen.inside and admission != "barred"
        if not (has_code or invited or (to and seen.leads_to(to.table.settings))):
            raise Refusal("forbidden", "the next race is private: ask its host for the link")

    def may_open(party: Party, last: Race | None) -> None:
        require_way_in(last)
        players = {id for id, x in party.people.items() if x.seated} | set(party.hosts)
        if context.player not in players and any(party.person(x).sessions for x in players):
            raise Refusal("forbidden", "only its players can ask for a rematch")
        context.spend_on_new_match()

    if party:
        require_not_banned(party, context.player)
        await arrive(context, party, invited=seen.inside)
        race = await parties.match_in_hand(node, party.code, context.player, may_open)
    elif race.table.finish:
        decide(race, cmd.Rematch(context.player, ""), node.clock())
        require_way_in(race if race.table.settings.public else None)
        race = await _found_after(context, race)
    require_way_in(race)
    return MatchCode(race.table.match)


async def _chained(context: RequestContext, race: Race, party: Party | None) -> str | None:
    """The rematch of a match without a party, or of the final of a first-release series."""
    if party is None:
        return race.table.rematch
    if party.match and party.series_is_over:
        final = await context.node.matches.find_readable(party.match)
        return final.table.rematch if final else None
    return None


async def _found_after(context: RequestContext, last: Race) -> Race:
    node, table, player = context.node, last.table, context.player
    context.spend_on_new_match()
    owner = table.host if table.host and not table.imported else player
    seat = last.seat_of(owner)
    name = seat.who.name if seat else context.name if owner == player else ""
    key = f"after/{table.match}/{table.created_at}"
    party = await parties.found(node, key, owner, name, after=last)
    if not party.opened:
        await parties.open_next(node, party, last, player)
    party = await node.parties.open(party.code).ask()
    assert party.match is not None
    await node.matches.open(table.match).ask(cmd.Rematch(player, party.match))
    return await node.matches.open(party.match).ask()
