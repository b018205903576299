"""Getting ready, and running a race as its host."""

from engine.race import commands as cmd
from engine.race.decide.host import require_host, require_host_in_lobby
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import key_or_new
from race_server.gateway.routes import Routes
from race_server.matches import initial_events
from race_server.matches.lookup import ask_match
from race_server.matches.services import MatchServices
from race_server.protocol import requests

routes = Routes[MatchServices]()


@routes.handles(requests.Ready)
async def ready(services: MatchServices, caller: Caller, request: requests.Ready) -> None:
    await ask_match(
        services.matches, caller, request.match, cmd.Ready(caller.player, request.ready)
    )


@routes.handles(requests.Start)
async def start(services: MatchServices, caller: Caller, request: requests.Start) -> None:
    await ask_match(services.matches, caller, request.match, cmd.Start(caller.player))


@routes.handles(requests.Settings)
async def settings(services: MatchServices, caller: Caller, request: requests.Settings) -> None:
    await ask_match(
        services.matches,
        caller,
        request.match,
        cmd.ChangeSettings(caller.player, request.changes()),
    )


@routes.handles(requests.AddBot)
async def add_bot(services: MatchServices, caller: Caller, request: requests.AddBot) -> None:
    race = await ask_match(services.matches, caller, request.match)
    info = race.info
    require_host(race, caller.player)
    key = f"{info.match}/{caller.player}/{key_or_new(request.key)}"
    if race.seat_of(initial_events.scripted_id("bot", key)):
        return
    require_host_in_lobby(race, caller.player)
    names = [race.seats[number].who.name for number in info.scripted]
    worker = services.solver.bots
    bot = await worker.run(initial_events.bot, info.deal.seed, request.level, key, names)
    await ask_match(
        services.matches, caller, request.match, initial_events.seating(caller.player, bot)
    )


@routes.handles(requests.End)
async def end(services: MatchServices, caller: Caller, request: requests.End) -> None:
    await ask_match(services.matches, caller, request.match, cmd.End(caller.player))
