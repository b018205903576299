"""The requests that make a new match."""

from collections.abc import Awaitable, Callable

from engine.game import commitment
from engine.race import Race, Refusal, Settings, decide, view
from engine.race import commands as cmd
from engine.race.decide_host import require_private_ghosts
from race_server.gateway.caller import Caller
from race_server.gateway.handlers.lobby import key_or_new
from race_server.gateway.handlers.routes import handles
from race_server.protocol import Message, requests
from race_server.records.club.days import read_day
from race_server.records.club.series import Terms
from race_server.rooms import daily, plans, series
from race_server.rooms.openings import Plan
from race_server.rooms.room import Room

_DEAL_CHOICES = ("seed", "ghosts", "daily", "day", "rounds")


@handles(requests.Create)
async def create(caller: Caller, request: requests.Create) -> Message:
    node, bots, changes = caller.node, request.bots or (), request.changes()
    settings = Settings(**changes).checked()
    _require_few_rivals(caller, len(bots))
    _require_one_deal(request)
    if request.ghosts or request.day:
        require_private_ghosts(settings)

    async def plan() -> Plan:
        if request.day is not None:
            return await daily.past_day(node, read_day(request.day), caller.player, settings, bots)
        if request.ghosts is not None:
            raced = await open_match(caller, request.ghosts)
            return plans.ghost_race(raced, caller.player, changes, bots, node.limits.race)
        return await plans.new_race(node.solver, caller.player, settings, request.seed, bots)

    if request.daily:
        if bots:
            raise Refusal("bad_request", "the daily deal is played alone: give no bots")
        caller.spend_on_new_match()
        race = await daily.attempt(node, caller.player, settings.countdown, key_or_new(request.key))
    elif request.rounds:
        caller.spend_on_new_match()
        key = f"{caller.player}/{key_or_new(request.key)}"
        terms = Terms(key, caller.player, request.rounds, settings, tuple(bots))
        race = await series.begin(node, terms)
    else:
        race = await _found(caller, "create", request.key, plan)
    table = race.table
    reply = {"match": table.match, "commitment": commitment(table.deal.seed)}
    return {**reply, "series": table.origin.ref} if request.rounds else reply


def _require_one_deal(request: requests.Create) -> None:
    given = [name for name in _DEAL_CHOICES if getattr(request, name) not in (None, False)]
    if len(given) > 1:
        raise Refusal("bad_request", f"{given[0]} and {given[1]} each choose the deal: give one")


@handles(requests.Keep)
async def keep(caller: Caller, request: requests.Keep) -> Message:
    _require_few_rivals(caller, len(request.runs))

    async def plan() -> Plan:
        runs = [(caller.checked_name(run.name), run.steps) for run in request.runs]
        return plans.kept_games(caller.player, request.seed, request.goal, runs)

    race = await _found(caller, "keep", request.key, plan)
    await caller.node.project(race)
    return {"match": race.table.match}


@handles(requests.Rematch)
async def rematch(caller: Caller, request: requests.Rematch) -> Message:
    room = caller.room(request.match)
    last = await room.ask()
    if decide(last, cmd.Rematch(caller.player, ""), caller.node.clock()):
        caller.spend_on_new_match()
        following = await _match_after(caller, room, last)
        last = await caller.ask(room.code, cmd.Rematch(caller.player, following.table.match))
    return {"match": last.table.rematch}


async def _match_after(caller: Caller, room: Room, last: Race) -> Race:
    node, table = caller.node, last.table
    session = table.sessions.get(table.host)
    host = table.host if session and node.presence.is_alive(room, session) else caller.player
    if table.origin.kind == "series" and not table.imported:
        return await series.after(node, last, host)

    async def plan() -> Plan:
        # However slow this node's clock, or it would not know the match for its own.
        at = max(node.clock(), table.created_at)
        return (await plans.rematch(node.solver, last, host))._replace(at=at)

    return await node.founder.create(
        f"rematch/{room.code}",
        plan,
        is_ours=lambda race: race.table.created_at >= table.created_at,
    )


async def open_match(caller: Caller, code: str) -> Race:
    """A match whose deal and moves are no secret any more."""
    race = await caller.ask(code)
    if closed := view.sight(race, caller.player, caller.node.clock()).deal:
        raise closed
    return race


async def _found(
    caller: Caller, purpose: str, key: str | None, plan: Callable[[], Awaitable[Plan]]
) -> Race:
    async def counted_plan() -> Plan:
        caller.spend_on_new_match()
        return await plan()

    return await caller.node.founder.create(
        f"{purpose}/{caller.player}/{key_or_new(key)}",
        counted_plan,
        is_ours=lambda race: race.table.creator == caller.player,
    )


def _require_few_rivals(caller: Caller, count: int) -> None:
    if count > (limit := caller.node.limits.scripted_players):
        raise Refusal("limit", f"a race takes {limit} bots and ghosts at most")
