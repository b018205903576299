"""Giving players goals of their own, by hand or from their recent pace."""

from engine.race import commands as cmd
from engine.race.decide.handicaps import may_have_goal, require_may_handicap
from engine.race.events import Handicap
from engine.refusal import Refusal
from engine.sentences import say
from race_server.club.careers import career_id
from race_server.club.pace import even_goals
from race_server.club.services import ClubServices
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches.lookup import ask_match
from race_server.protocol import pushes, requests
from race_server.protocol.state import Sentence

routes = Routes[ClubServices]()


@routes.handles(requests.Handicap)
async def handicap(services: ClubServices, caller: Caller, request: requests.Handicap) -> None:
    race = await ask_match(services.matches, caller, request.match)
    require_may_handicap(race, caller.player)
    if not may_have_goal(race, request.player):
        raise Refusal("not_found", "not_in_race", "that player is not in this race")
    command = cmd.SetGoals(caller.player, (Handicap(request.player, request.goal),))
    await ask_match(services.matches, caller, request.match, command)


@routes.handles(requests.EvenOut)
async def even_out(services: ClubServices, caller: Caller, request: requests.EvenOut) -> None:
    """Players whom a rematch still expects get goals too. Ghosts keep those they played to."""
    race = await ask_match(services.matches, caller, request.match)
    require_may_handicap(race, caller.player)
    info = race.info
    levels: dict[str, int | None] = dict.fromkeys(info.awaited)
    levels |= {x.who.player: x.who.level for x in race.seats.values() if x.who.kind != "ghost"}
    ids = {player: career_id(player, level) for player, level in levels.items()}
    careers = await (await services.queries.indexes()).careers(list(set(ids.values())))
    paces = {x: careers[ids[x]].pace_for(info.settings.rank_by, levels[x]) for x in levels}
    goals = even_goals(paces, info.settings.goal)
    command = cmd.SetGoals(caller.player, tuple(Handicap(*x) for x in goals.items()), evened=True)
    await ask_match(services.matches, caller, request.match, command)
    if all(goal == info.goal_of(player) for player, goal in goals.items()):
        told = say("already_even", "By everyone's recent pace, this race is even already.")
        if not any(pace.weight for pace in paces.values()):
            told = say("no_pace_yet", "Nobody has a pace yet. Race once, or set goals by hand.")
        caller.push(pushes.Notice(info.match, Sentence.of(told)))
