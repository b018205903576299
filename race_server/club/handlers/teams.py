"""Choosing teams, and balancing them by recent pace."""

from engine.race import commands as cmd
from engine.race.decide.host import require_host
from engine.race.decide.teams import team_count
from engine.race.teams import balanced
from race_server.club.pace import strength
from race_server.club.services import ClubServices
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches.lookup import ask_match
from race_server.protocol import teams as protocol

routes = Routes[ClubServices]()


@routes.handles(protocol.Team)
async def team(services: ClubServices, caller: Caller, request: protocol.Team) -> None:
    other = caller.player if request.player is None else request.player
    await ask_match(
        services.matches, caller, request.match, cmd.ChooseTeam(caller.player, other, request.team)
    )


@routes.handles(protocol.BalanceTeams)
async def balance_teams(
    services: ClubServices, caller: Caller, request: protocol.BalanceTeams
) -> None:
    race = await ask_match(services.matches, caller, request.match)
    require_host(race, caller.player)
    count = team_count(race)
    # Those whom the lobby expects count too. An asker without a seat is only running the race.
    levels: dict[str, int | None] = {
        player: None for player in race.info.awaited if player != caller.player
    }
    levels |= {seat.who.player: seat.who.level for seat in race.seats.values()}
    careers = await (await services.queries.indexes()).careers(list(levels))
    strengths = {player: strength(careers[player].pace, x) for player, x in levels.items()}
    await ask_match(
        services.matches,
        caller,
        request.match,
        cmd.AssignTeams(caller.player, balanced(strengths, count)),
    )
