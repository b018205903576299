"""Finding a match, and getting into and out of it."""

from msgspec.structs import asdict

from engine.race import commands as cmd
from engine.race import decide
from engine.race.events import Kind
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches import views
from race_server.matches.lookahead import ahead_of
from race_server.matches.lookup import named_match
from race_server.matches.pushes.scene import BOARDS_FOLLOWED, Choice, Scene
from race_server.parties import overlays, visits
from race_server.parties.attendance import entering, leave_match
from race_server.parties.services import PartyServices
from race_server.protocol import replies, requests
from race_server.support.pacing import take_turn

routes = Routes[PartyServices]()


@routes.handles(requests.Look)
async def look(services: PartyServices, caller: Caller, request: requests.Look) -> replies.Looked:
    visit = await visits.visit(services, caller, request.match)
    race = visit.race
    seat = race.seat_of(caller.player)
    # A seat that plays a recorded game can't be taken.
    seated = seat is not None and seat.who.script is None
    return replies.Looked(
        **asdict(visits.match_state(services, caller, race, visit)), seated=seated
    )


@routes.handles(requests.Join)
async def join(services: PartyServices, caller: Caller, request: requests.Join) -> replies.Joined:
    match, player = named_match(services.matches, caller, request.match), caller.player
    with entering(services, caller, match):
        visit = await visits.visit(services, caller, match.code)
        joining = _joining(caller, visit)
        await visits.enter(services, caller, visit, seated=True)
        match.present[caller.session] = player
        commands: list[cmd.Command] = [joining, cmd.Connect(player, caller.session)]
        commands.append(cmd.RestoreHost())
        # Whoever asked for a quick race is ready, even if the lobby turns out to have a host.
        if caller.paired_into == match.code and visit.race.table.host:
            caller.paired_into = None
            commands.append(cmd.Ready(player))
        race = await match.ask(*commands)
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        seat = race.own_seat(player)
        match.present[caller.session] = player
        services.match_broadcasters.of(match).seat(
            caller.subscriber, player, caller.session, request.ahead, request.lean
        )
        caller.note_ahead(match.code, wanted=request.ahead)
    (you,) = views.rows_of(race, [seat])
    position = views.own_position(race, seat)
    state = visits.match_state(services, caller, race, visit)
    joined = replies.Joined(**asdict(state), you=you, **position._asdict())
    if request.ahead:
        joined.ahead = ahead_of(race, seat.run.board.stock)
    return joined


@routes.handles(requests.Watch)
async def watch(
    services: PartyServices, caller: Caller, request: requests.Watch
) -> replies.Watched:
    follow = None if request.follow is None else tuple(dict.fromkeys(request.follow))
    if follow and len(follow) > BOARDS_FOLLOWED:
        raise Refusal(
            "limit",
            "too_many_boards",
            "a spectator follows {most} boards at most",
            most=BOARDS_FOLLOWED,
        )
    match, player = named_match(services.matches, caller, request.match), caller.player
    with entering(services, caller, match):
        visit = await visits.visit(services, caller, match.code)
        if request.unseen:
            await overlays.enter(services, caller, visit)
        else:
            await visits.enter(services, caller, visit, seated=False)
        race = match.state or visit.race
        if race.table.is_host(player) and not race.seat_of(player):
            match.present[caller.session] = player
            await match.ask(cmd.Connect(player, caller.session), cmd.RestoreHost())
        elif player in race.table.awaited:
            await match.ask(cmd.Excuse((player,)))
        await take_turn()
        caller.require_connected()
        if match.state is None:
            await match.ask()
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        choice = Choice(follow, 0 if follow is not None else request.offset)
        broadcaster = services.match_broadcasters.of(match)
        scene = broadcaster.watch(caller.subscriber, player, choice, request.skip_delay)
        services.party_broadcasters.hold_chat(caller.subscriber, broadcaster)
    state = visits.match_state(services, caller, broadcaster.race, visit, scene)
    if (crowd := broadcaster.crowd) and crowd.scene is scene:
        state.chat = [line for line in state.chat if not crowd.withholds(line)]
    elif not scene.race.table.finish:
        own = Scene(broadcaster.race).row_of(player)
        state.players = scene.with_own_result(state.players, own)
    return replies.Watched(**asdict(state), **scene.first_sight(choice)._asdict())


@routes.handles(requests.Unwatch)
async def unwatch(services: PartyServices, caller: Caller, request: requests.Unwatch) -> None:
    match = named_match(services.matches, caller, request.match)
    if broadcaster := services.match_broadcasters.find(match):
        broadcaster.unwatch(caller.subscriber)
    if not (broadcaster and broadcaster.holds(caller.subscriber, caller.player)):
        leave_match(services, caller, match)


@routes.handles(requests.Leave)
async def leave(services: PartyServices, caller: Caller, request: requests.Leave) -> None:
    match = named_match(services.matches, caller, request.match)
    player, session = caller.player, caller.session
    await match.ask(cmd.Leave(player, session), cmd.Disconnect(player, session))
    leave_match(services, caller, match)


def _joining(caller: Caller, visit: visits.Visit) -> cmd.Join:
    """The command for a seat. It is tried first, so that the party notes no refused seat."""
    race, party, player = visit.race, visit.party, caller.player
    returning = party is not None and (party.person(player).seated or player in party.hosts)
    if party and party.locked and not (returning or race.seat_of(player) or race.table.finish):
        raise Refusal("forbidden", "locked", "the host has locked this race")
    kind: Kind = "bot" if caller.is_bot else "person"
    # Only a match that names its party's hosts lets the party decide on its lock.
    joining = cmd.Join(player, caller.name, kind, returning and bool(race.table.hosts))
    decide(race, joining, caller.clock(), caller.limits.race)
    return joining
