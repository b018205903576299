"""Choosing teams, and balancing them by rating."""

from engine.race import commands as cmd
from engine.race.decide_host import require_host
from engine.race.decide_teams import team_count
from engine.race.teams import balanced
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import handles
from race_server.protocol import teams as protocol

# The server's bots have no ratings. The middle level is taken for a newcomer's equal.
_MIDDLE_LEVEL, _RATING_A_LEVEL = 3, 200


@handles(protocol.Team)
async def team(context: RequestContext, request: protocol.Team) -> None:
    other = context.player if request.player is None else request.player
    await context.ask(request.match, cmd.ChooseTeam(context.player, other, request.team))


@handles(protocol.BalanceTeams)
async def balance_teams(context: RequestContext, request: protocol.BalanceTeams) -> None:
    race = await context.ask(request.match)
    require_host(race, context.player)
    count = team_count(race)
    careers = await (await context.node.queries.indexes()).careers(list(race.table.seat_numbers))
    ratings = {
        who.player: careers[who.player].rating
        + ((who.level or _MIDDLE_LEVEL) - _MIDDLE_LEVEL) * _RATING_A_LEVEL
        for who in (seat.who for seat in race.seats.values())
    }
    await context.ask(request.match, cmd.AssignTeams(context.player, balanced(ratings, count)))
