"""The requests that make a new match."""

from collections.abc import Awaitable, Callable

from engine.game import commitment
from engine.race import Race, Refusal, Settings, decide, view
from engine.race import commands as cmd
from race_server.gateway.caller import Caller
from race_server.gateway.handlers.lobby import key_or_new
from race_server.gateway.handlers.routes import handles
from race_server.protocol import Message, requests
from race_server.rooms import plans
from race_server.rooms.openings import Plan


@handles(requests.Create)
async def create(caller: Caller, request: requests.Create) -> Message:
    node, bots, changes = caller.node, request.bots or (), request.changes()
    settings = Settings(**changes).checked()
    _require_few_rivals(caller, len(bots))

    async def plan() -> Plan:
        if request.ghosts is None:
            return await plans.new_race(node.solver, caller.player, settings, request.seed, bots)
        if request.seed is not None:
            raise Refusal("bad_request", "ghosts bring their own deal: give no seed")
        raced = await open_match(caller, request.ghosts)
        return plans.ghost_race(raced, caller.player, changes, bots, node.limits.race)

    table = (await _found(caller, "create", request.key, plan)).table
    return {"match": table.match, "commitment": commitment(table.deal.seed)}


@handles(requests.Keep)
async def keep(caller: Caller, request: requests.Keep) -> Message:
    _require_few_rivals(caller, len(request.runs))

    async def plan() -> Plan:
        runs = [(caller.checked_name(run.name), run.steps) for run in request.runs]
        return plans.kept_games(caller.player, request.seed, request.goal, runs)

    return {"match": (await _found(caller, "keep", request.key, plan)).table.match}


@handles(requests.Rematch)
async def rematch(caller: Caller, request: requests.Rematch) -> Message:
    node, room = caller.node, caller.room(request.match)
    last = await room.ask()
    if decide(last, cmd.Rematch(caller.player, ""), node.clock()):
        host = last.table.host
        session = last.table.sessions.get(host)
        if session is None or not node.presence.is_alive(room, session):
            host = caller.player

        async def plan() -> Plan:
            caller.spend_on_new_match()
            return await plans.rematch(node.solver, last, host)

        following = await node.founder.create(
            f"rematch/{room.code}",
            plan,
            is_ours=lambda race: race.table.created_at >= last.table.created_at,
        )
        last = await caller.ask(room.code, cmd.Rematch(caller.player, following.table.match))
    return {"match": last.table.rematch}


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
