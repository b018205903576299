"""Finding a match, and getting into and out of it."""

import contextlib
from collections.abc import Iterator

from msgspec.structs import asdict

from engine.race import commands as cmd
from engine.race import decide
from engine.race.events import Kind
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches import views
from race_server.matches.lookup import named_match
from race_server.matches.match_type import MatchAggregate
from race_server.matches.pushes.scene import BOARDS_FOLLOWED, Choice, Scene
from race_server.matches.pushes.topic import MatchTopic
from race_server.parties import overlays, visits
from race_server.parties.services import PartyServices
from race_server.parties.topic import PartyTopic
from race_server.protocol import replies, requests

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
    with _subscribing(services, caller, match) as topic:
        visit = await visits.visit(services, caller, match.code)
        joining = _joining(caller, visit)
        await visits.enter(services, caller, topic, visit, seated=True)
        topic.require_subscribed(caller)
        match.present[caller.session] = player
        commands: list[cmd.Command] = [joining, cmd.Connect(player, caller.session)]
        commands.append(cmd.RestoreHost())
        race = await match.ask(*commands)
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        topic.require_subscribed(caller)
        seat = race.own_seat(player)
        match.present[caller.session] = player
        topic.seat(caller)
    (you,) = views.rows_of(race, [seat])
    position = views.own_position(race, seat)
    state = visits.match_state(services, caller, race, visit)
    ahead = views.cards_ahead(race, seat.run.board.stock)
    return replies.Joined(**asdict(state), you=you, **position._asdict(), ahead=ahead)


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
    with _subscribing(services, caller, match) as topic:
        visit = await visits.visit(services, caller, match.code)
        if request.unseen:
            await overlays.enter(services, caller, visit)
        else:
            await visits.enter(services, caller, topic, visit, seated=False)
        topic.require_subscribed(caller)
        race = match.state or visit.race
        if race.table.is_host(player) and not race.seat_of(player):
            match.present[caller.session] = player
            await match.ask(cmd.Connect(player, caller.session), cmd.RestoreHost())
        elif player in race.table.awaited:
            await match.ask(cmd.Excuse((player,)))
        if match.state is None:
            await match.ask()
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        choice = Choice(follow, 0 if follow is not None else request.offset)
        topic.require_subscribed(caller)
        scene = topic.watch(caller, choice, request.skip_delay)
        for party in caller.topics_of(PartyTopic):
            party.hold_chat(caller, topic)
    state = visits.match_state(services, caller, topic.state, visit, scene)
    if (crowd := topic.crowd) and crowd.scene is scene:
        state.chat = [line for line in state.chat if not crowd.withholds(line)]
    elif not scene.race.table.finish:
        own = Scene(topic.state).row_of(player)
        state.players = scene.with_own_result(state.players, own)
    return replies.Watched(**asdict(state), **scene.first_sight(choice)._asdict())


@routes.handles(requests.Unwatch)
async def unwatch(services: PartyServices, caller: Caller, request: requests.Unwatch) -> None:
    match = named_match(services.matches, caller, request.match)
    if isinstance(topic := caller.topics.get(match.log), MatchTopic):
        topic.unwatch(caller)
        if not topic.pushes_to(caller):
            _unsubscribe(caller, topic)


@routes.handles(requests.Leave)
async def leave(services: PartyServices, caller: Caller, request: requests.Leave) -> None:
    match = named_match(services.matches, caller, request.match)
    player, session = caller.player, caller.session
    await match.ask(cmd.Leave(player, session), cmd.Disconnect(player, session))
    if isinstance(topic := caller.topics.get(match.log), MatchTopic):
        _unsubscribe(caller, topic)


@contextlib.contextmanager
def _subscribing(
    services: PartyServices, caller: Caller, match: MatchAggregate
) -> Iterator[MatchTopic]:
    """Subscribe to a match, and take that back if the first try to get in is refused."""
    is_new = match.log not in caller.topics
    entered, limit = caller.topics_of(MatchTopic), caller.limits.connection_matches
    if is_new and len(entered) >= limit:
        over = (x for x in entered if x.aggregate.state is None or x.state.table.finish)
        if not (oldest := next(over, None)):
            raise Refusal(
                "limit",
                "too_many_matches",
                "one connection can be in {most} running matches at most",
                most=limit,
            )
        _unsubscribe(caller, oldest)
    topic = MatchTopic.subscribe(caller, match, services.topics)
    try:
        yield topic
    except Refusal:
        if is_new:
            _unsubscribe(caller, topic)
        raise


def _unsubscribe(caller: Caller, match: MatchTopic) -> None:
    for party in caller.topics_of(PartyTopic):
        party.leave_match(caller, match)
    match.unsubscribe(caller)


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
