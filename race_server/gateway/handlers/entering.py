"""Finding a match, and getting into and out of it."""

from engine.race import Race, Refusal, view
from engine.race import commands as cmd
from race_server.gateway.caller import Caller
from race_server.gateway.gallery import BOARDS_FOLLOWED, Choice
from race_server.gateway.handlers.routes import handles
from race_server.protocol import Message, requests


@handles(requests.Ping, needs_hello=False)
async def ping(caller: Caller, _: requests.Ping) -> Message:
    return {"now": caller.node.clock()}


@handles(requests.Races)
async def races(caller: Caller, _: requests.Races) -> Message:
    return {"races": await caller.node.keeper.public_races()}


@handles(requests.Look)
async def look(caller: Caller, request: requests.Look) -> Message:
    race = await caller.ask(request.match)
    return {**_state(caller, race), "seated": race.seat_of(caller.player) is not None}


@handles(requests.Join)
async def join(caller: Caller, request: requests.Join) -> Message:
    room, player = caller.room(request.match), caller.player
    with caller.entering(room):
        room.present[caller.session] = player
        race = await room.ask(
            cmd.Join(player, caller.name, "bot" if caller.is_bot else "person"),
            cmd.Connect(player, caller.session),
        )
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        seat = race.own_seat(player)
        room.present[caller.session] = player
        caller.audiences.of(room).seat(caller.socket, player, caller.session)
    (you,) = view.rows_of(race, [seat])
    return {**_state(caller, race), "you": you, **view.own_position(race, seat)}


@handles(requests.Watch)
async def watch(caller: Caller, request: requests.Watch) -> Message:
    follow = None if request.follow is None else tuple(dict.fromkeys(request.follow))
    if follow and len(follow) > BOARDS_FOLLOWED:
        raise Refusal("limit", f"a spectator follows {BOARDS_FOLLOWED} boards at most")
    room, player = caller.room(request.match), caller.player
    with caller.entering(room):
        race = await room.ask()
        if player == race.table.host and not race.seat_of(player):
            room.present[caller.session] = player
            race = await room.ask(cmd.Connect(player, caller.session))
        choice = Choice(follow, 0 if follow is not None else request.offset)
        boards = caller.audiences.of(room).watch(caller.socket, player, choice)
    return {**_state(caller, race), **boards}


@handles(requests.Unwatch)
async def unwatch(caller: Caller, request: requests.Unwatch) -> None:
    room = caller.room(request.match)
    if audience := caller.audiences.find(room):
        audience.unwatch(caller.socket)
    if not (audience and audience.holds(caller.socket, caller.player)):
        caller.leave(room)


@handles(requests.Leave)
async def leave(caller: Caller, request: requests.Leave) -> None:
    room = caller.room(request.match)
    await room.ask(cmd.Leave(caller.player), cmd.Disconnect(caller.player, caller.session))
    caller.leave(room)


def _state(caller: Caller, race: Race) -> Message:
    spectators = caller.node.presence.spectators(race.table.match)
    return {**view.state(race, caller.player, caller.node.clock()), "spectators": spectators}
