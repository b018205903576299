"""Finding a match, and getting into and out of it."""

import contextlib
from collections.abc import Iterator

from msgspec.structs import asdict

from engine.party.commands import Arrive
from engine.race import commands as cmd
from engine.race.delay import shown_over_at
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes, never
from race_server.matches import views
from race_server.matches.lookup import is_in_match, named_match
from race_server.matches.match_type import MatchAggregate
from race_server.matches.public_races import ListedRace
from race_server.matches.pushes.scene import BOARDS_FOLLOWED, Choice, Scene
from race_server.parties import visits
from race_server.parties.offers import Offer, Offers
from race_server.parties.rights import Rights
from race_server.parties.room import Room, room_of
from race_server.parties.services import PartyServices
from race_server.parties.topic import PartyTopic
from race_server.parties.visits import Visit
from race_server.protocol import replies, requests

routes = Routes[PartyServices]()


@routes.handles(requests.Races, only_reads=True)
async def races(services: PartyServices, caller: Caller, _: requests.Races) -> replies.PublicRaces:
    """A banned player's races are hidden on reading, so lifting the ban restores them."""
    listed = await services.public_races.current()
    banned = await services.accounts.banned_among({x for race in listed for x in race.people})
    shown = (race for race in listed if banned.isdisjoint(race.people))
    return replies.PublicRaces(list(map(ListedRace.as_shown, shown)))


@routes.handles(requests.Look, only_reads=True)
async def look(services: PartyServices, caller: Caller, request: requests.Look) -> replies.Looked:
    visited = services.visits.refreshed(await services.visits.visit(caller, request.match))
    race, rights = visited.race, Rights.of(caller, visited)
    assert race is not None
    if closed := rights.sight.match_closed:
        raise closed
    room = room_of(caller, race.info.match)
    behind = bool(room and room.is_behind(caller))
    offer = Offers(visited, rights.now, rights.limits).to(caller, behind=behind)
    state = _match_state(services, rights, offer, None)
    # A seat that plays a recorded game can't be taken.
    seat = race.seat_of(caller.player)
    return replies.Looked(**asdict(state), seated=seat is not None and seat.who.script is None)


@routes.handles(requests.Join)
async def join(services: PartyServices, caller: Caller, request: requests.Join) -> replies.Joined:
    match, player = named_match(services.matches, caller, request.match), caller.player
    with _subscribing(services, caller, match) as room:
        rights = Rights.of(caller, await services.visits.visit(caller, match.code))
        plan = rights.join("bot" if caller.is_bot else "person")
        visited = await _enter_party(services, caller, room, rights, seated=True)
        room.require_subscribed(caller)
        match.present[caller.session] = player
        race = await match.ask(*plan.match, cmd.Connect(player, caller.session), cmd.RestoreHost())
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        room.require_subscribed(caller)
        seat = race.own_seat(player)
        match.present[caller.session] = player
        room.seat(caller)
    (you,) = views.rows_of(race, [seat])
    position = views.own_position(race, seat)
    state = _state_on_entering(services, caller, room, visited, None)
    ahead = views.cards_ahead(race, seat.run.board.stock)
    return replies.Joined(**asdict(state), you=you, **position._asdict(), ahead=ahead)


@routes.handles(
    requests.Watch,
    open_to_banned=True,
    is_change=lambda caller, x: not is_in_match(caller, x.match),
)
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
    with _subscribing(services, caller, match) as room:
        visited = await services.visits.visit(caller, match.code)
        rights = Rights.of(caller, visited)
        rights.watch(unseen=request.unseen)
        if request.unseen:
            await services.overlays.enter(caller, rights)
        else:
            visited = await _enter_party(services, caller, room, rights, seated=False)
        room.require_subscribed(caller)
        race = match.state or await match.ask()
        if race.info.is_host(player) and not (race.seat_of(player) or caller.banned):
            match.present[caller.session] = player
            await match.ask(cmd.Connect(player, caller.session), cmd.RestoreHost())
        elif player in race.info.awaited:
            await match.ask(cmd.Excuse((player,)))
        if match.state is None:
            await match.ask()
        # Nothing is awaited from here to the reply, so that the pushes follow on from it exactly.
        choice = Choice(follow, 0 if follow is not None else request.offset)
        room.require_subscribed(caller)
        scene = room.watch(caller, choice, request.skip_delay, visits.ties_in(visited, caller))
        for party in caller.topics_of(PartyTopic):
            party.hold_chat(caller, room)
    state = _state_on_entering(services, caller, room, visited, scene)
    if room.state.seat_of(player) and not scene.race.info.finish:
        state.players = scene.with_own_result(state.players, Scene(room.state).row_of(player))
    return replies.Watched(**asdict(state), **scene.first_sight(choice)._asdict())


@routes.handles(requests.Unwatch, open_to_banned=True, is_change=never)
async def unwatch(services: PartyServices, caller: Caller, request: requests.Unwatch) -> None:
    if room := room_of(caller, named_match(services.matches, caller, request.match).code):
        room.unwatch(caller)
        if not room.pushes_to(caller):
            room.unsubscribe(caller)


@routes.handles(requests.Leave, open_to_banned=True, is_change=never)
async def leave(services: PartyServices, caller: Caller, request: requests.Leave) -> None:
    match = named_match(services.matches, caller, request.match)
    player, session = caller.player, caller.session
    await match.ask(cmd.Leave(player, session), cmd.Disconnect(player, session))
    if room := room_of(caller, match.code):
        room.unsubscribe(caller)


@contextlib.contextmanager
def _subscribing(services: PartyServices, caller: Caller, match: MatchAggregate) -> Iterator[Room]:
    """Subscribes the caller to a match, and undoes a new subscription if the request is refused."""
    is_new = match.log not in caller.topics
    entered, limit = caller.topics_of(Room), caller.limits.connection_matches
    if is_new and len(entered) >= limit:
        over = (x for x in entered if x.aggregate.state is None or x.state.info.finish)
        if not (oldest := next(over, None)):
            raise Refusal(
                "limit",
                "too_many_matches",
                "one connection can be in {most} running matches at most",
                most=limit,
            )
        oldest.unsubscribe(caller)
    room = Room.subscribe(caller, match, services.topics)
    try:
        yield room
    except Refusal:
        if is_new:
            room.unsubscribe(caller)
        raise


async def _enter_party(
    services: PartyServices, caller: Caller, room: Room, rights: Rights, *, seated: bool
) -> Visit:
    """Puts the caller in the party while in its match. A finished match lets nobody new in."""
    visited, race = rights.visited, rights.visited.race
    assert race is not None
    over = race.info.finish is not None
    visited = visited if over else await services.visits.adopted(visited)
    party, player = visited.party, caller.player
    if party is None or not party.code or caller.banned or party.person(player).banned_by:
        return visited
    aggregate = services.parties.open(party.code)
    if aggregate.state is None:
        await aggregate.ask()
    room.require_subscribed(caller)
    PartyTopic.subscribe(caller, aggregate, services.topics).enter_match(caller, room)
    comes_in = seated or not over
    if comes_in or player in party.people:
        arrival = Arrive(player, caller.name, comes_in and rights.inside, caller.session, seated)
        try:
            await services.visits.ask_party(party, [arrival])
        except Refusal as refusal:
            # A finished match stays readable while the store takes no writes.
            if refusal.code != "unavailable" or not over:
                raise
    return visited


def _state_on_entering(
    services: PartyServices, caller: Caller, room: Room, visited: Visit, scene: Scene | None
) -> replies.MatchState:
    visited = services.visits.refreshed(visited)
    offer = room.offer(services, caller, visited)
    return _match_state(services, Rights.of(caller, visited), offer, scene)


def _match_state(
    services: PartyServices, rights: Rights, offer: Offer, scene: Scene | None
) -> replies.MatchState:
    """The match as the asker may see it now. A spectator gets the figures of their `scene`."""
    (race, party, latest, _, poster), seen = rights.visited, rights.sight
    assert race is not None
    info, shown, order = race.info, race, None
    if scene:
        live = {name: getattr(info, name) for name in ("chat", "public_chat", "par")}
        shown, order = scene.race._replace(info=scene.race.info._replace(**live)), scene.order
    lines = [line for line in party.visible_chat if seen.hears(line)] if party else []
    spectators = services.topics.presence.spectators(info.match)
    state = views.match_state(shown, seen, rights.now, spectators, lines, order)
    state.may, state.may_for, state.stand_in = offer.may, offer.may_for, offer.stand_in
    state.next_race = offer.next_race
    room = room_of(rights.viewer, info.match)
    if room and (crowd := room.crowd) and crowd.scene is scene:
        state.chat = [line for line in state.chat if not crowd.withholds(line)]
    if shown.info.finish and not seen.seated:
        state.delayed_until = shown_over_at(race, rights.now)
    following = party.match if party and party.code else latest and latest.info.match
    if following and following != info.match and info.finish and rights.may_know_latest:
        state.rematch = following
    if poster and poster.ties(rights.player).member:
        state.posted_in = poster.code
    if party and rights.has_party_code and info.policy.is_heat:
        state.tournament = party.code
    elif party and rights.has_party_code:
        state.party, state.owner, state.cohosts = party.code, party.owner, party.hosts[1:]
        state.locked = party.locked or (state.locked and not info.finish)
    return state
