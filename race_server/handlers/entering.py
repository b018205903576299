"""Finding a match, and getting into and out of it."""

from msgspec.structs import asdict

from engine.race import Refusal, decide
from engine.race import commands as cmd
from engine.race.events import Kind
from race_server.broadcast.scene import BOARDS_FOLLOWED, Choice, Scene
from race_server.handlers import unseen, visiting
from race_server.handlers.context import RequestContext
from race_server.handlers.routes import handles
from race_server.matches import views
from race_server.matches.lookahead import ahead_of
from race_server.protocol import replies, requests
from race_server.support.pacing import take_turn


@handles(requests.Ping, needs_hello=False)
async def ping(context: RequestContext, _: requests.Ping) -> replies.Pong:
    return replies.Pong(context.node.clock(), context.node.store_watch.cut_off)


@handles(requests.Races)
async def races(context: RequestContext, _: requests.Races) -> replies.PublicRaces:
    return replies.PublicRaces(await context.node.public_races.current())


@handles(requests.Look)
async def look(context: RequestContext, request: requests.Look) -> replies.Looked:
    visit = await visiting.visit(context, request.match)
    race = visit.race
    seat = race.seat_of(context.player)
    # A seat that plays a recorded game can't be taken.
    seated = seat is not None and seat.who.script is None
    return replies.Looked(**asdict(visiting.match_state(context, race, visit)), seated=seated)


@handles(requests.Join)
async def join(context: RequestContext, request: requests.Join) -> replies.Joined:
    match, player = context.match(request.match), context.player
    with context.entering(match):
        visit = await visiting.visit(context, match.code)
        joining = _joining(context, visit)
        await visiting.enter(context, visit, seated=True)
        match.present[context.session] = player
        commands: list[cmd.Command] = [joining, cmd.Connect(player, context.session)]
        commands.append(cmd.RestoreHost())
        # Whoever asked for a quick race is ready, even if the lobby turns out to have a host.
        if context.paired_into == match.code and visit.race.table.host:
            context.paired_into = None
            commands.append(cmd.Ready(player))
        race = await match.ask(*commands)
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        seat = race.own_seat(player)
        match.present[context.session] = player
        context.broadcasters.of(match).seat(
            context.subscriber, player, context.session, request.ahead, request.lean
        )
        context.note_ahead(match.code, wanted=request.ahead)
    (you,) = views.rows_of(race, [seat])
    position = views.own_position(race, seat)
    state = visiting.match_state(context, race, visit)
    joined = replies.Joined(**asdict(state), you=you, **position._asdict())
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
        visit = await visiting.visit(context, match.code)
        if request.unseen:
            await unseen.enter(context, visit)
        else:
            await visiting.enter(context, visit, seated=False)
        race = match.state or visit.race
        if race.table.is_host(player) and not race.seat_of(player):
            match.present[context.session] = player
            await match.ask(cmd.Connect(player, context.session), cmd.RestoreHost())
        elif player in race.table.awaited:
            await match.ask(cmd.Excuse((player,)))
        await take_turn()
        context.require_connected()
        if match.state is None:
            await match.ask()
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        choice = Choice(follow, 0 if follow is not None else request.offset)
        broadcaster = context.broadcasters.of(match)
        scene = broadcaster.watch(context.subscriber, player, choice, request.skip_delay)
        context.broadcasters.parties.hold_chat(context.subscriber, broadcaster)
    state = visiting.match_state(context, broadcaster.race, visit, scene)
    if (crowd := broadcaster.crowd) and crowd.scene is scene:
        state.chat = [line for line in state.chat if not crowd.withholds(line)]
    elif not scene.race.table.finish:
        own = Scene(broadcaster.race).row_of(player)
        state.players = scene.with_own_result(state.players, own)
    return replies.Watched(**asdict(state), **scene.first_sight(choice)._asdict())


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
    player, session = context.player, context.session
    await match.ask(cmd.Leave(player, session), cmd.Disconnect(player, session))
    context.leave(match)


def _joining(context: RequestContext, visit: visiting.Visit) -> cmd.Join:
    """The command for a seat. It is tried first, so that the party notes no refused seat."""
    race, party, player = visit.race, visit.party, context.player
    returning = party is not None and (party.person(player).seated or player in party.hosts)
    if party and party.locked and not (returning or race.seat_of(player) or race.table.finish):
        raise Refusal("forbidden", "the host has locked this race")
    kind: Kind = "bot" if context.is_bot else "person"
    # Only a match that names its party's hosts lets the party decide on its lock.
    joining = cmd.Join(player, context.name, kind, returning and bool(race.table.hosts))
    decide(race, joining, context.node.clock(), context.node.limits.race)
    return joining
