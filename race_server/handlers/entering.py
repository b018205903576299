"""Finding a match, and getting into and out of it."""

from msgspec.structs import asdict

from engine.race import Race, Refusal
from engine.race import commands as cmd
from race_server.broadcast.spectators import BOARDS_FOLLOWED, Choice
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import handles
from race_server.matches import views
from race_server.matches.lookahead import ahead_of
from race_server.protocol import replies, requests


@handles(requests.Ping, needs_hello=False)
async def ping(context: RequestContext, _: requests.Ping) -> replies.Pong:
    return replies.Pong(context.node.clock())


@handles(requests.Races)
async def races(context: RequestContext, _: requests.Races) -> replies.PublicRaces:
    return replies.PublicRaces(await context.node.public_races.current())


@handles(requests.Look)
async def look(context: RequestContext, request: requests.Look) -> replies.Looked:
    race = await context.ask(request.match)
    seated = race.seat_of(context.player) is not None
    return replies.Looked(**asdict(_state(context, race)), seated=seated)


@handles(requests.Join)
async def join(context: RequestContext, request: requests.Join) -> replies.Joined:
    match, player = context.match(request.match), context.player
    with context.entering(match):
        match.present[context.session] = player
        race = await match.ask(
            cmd.Join(player, context.name, "bot" if context.is_bot else "person"),
            cmd.Connect(player, context.session),
        )
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        seat = race.own_seat(player)
        match.present[context.session] = player
        context.broadcasters.of(match).seat(
            context.subscriber, player, context.session, request.ahead
        )
        (context.wants_ahead.add if request.ahead else context.wants_ahead.discard)(match.code)
    (you,) = views.rows_of(race, [seat])
    position = views.own_position(race, seat)
    joined = replies.Joined(**asdict(_state(context, race)), you=you, **position._asdict())
    if request.ahead:
        joined.ahead = ahead_of(race, seat.run.board.stock)
    return joined


@handles(requests.Watch)
async def watch(context: RequestContext, request: requests.Watch) -> replies.Watched:
    follow = None if request.follow is None else tuple(dict.fromkeys(request.follow))
    if follow and len(follow) > BOARDS_FOLLOWED:
        raise Refusal("limit", f"a spectator follows {BOARDS_FOLLOWED} boards at most")
    match, player = context.match(request.match), context.player
    with context.entering(match):
        race = await match.ask()
        if player == race.table.host and not race.seat_of(player):
            match.present[context.session] = player
            race = await match.ask(cmd.Connect(player, context.session))
        choice = Choice(follow, 0 if follow is not None else request.offset)
        boards = context.broadcasters.of(match).watch(context.subscriber, player, choice)
    return replies.Watched(**asdict(_state(context, race)), **boards._asdict())


@handles(requests.Unwatch)
async def unwatch(context: RequestContext, request: requests.Unwatch) -> None:
    match = context.match(request.match)
    if broadcaster := context.broadcasters.find(match):
        broadcaster.unwatch(context.subscriber)
    if not (broadcaster and broadcaster.holds(context.subscriber, context.player)):
        context.leave(match)


@handles(requests.Leave)
async def leave(context: RequestContext, request: requests.Leave) -> None:
    match = context.match(request.match)
    await match.ask(cmd.Leave(context.player), cmd.Disconnect(context.player, context.session))
    context.leave(match)


def _state(context: RequestContext, race: Race) -> replies.MatchState:
    spectators = context.node.presence.spectators(race.table.match)
    return views.match_state(race, context.player, context.node.clock(), spectators)
