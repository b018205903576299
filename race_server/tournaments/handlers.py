"""Creating a tournament, entering and following it, and its owner's tools."""

import contextlib
from typing import Any, NamedTuple

from engine.party.commands import Arrive, SetTitle
from engine.refusal import Refusal
from engine.tournament import Tournament
from engine.tournament import commands as cmd
from engine.tournament.decide import decide
from engine.tournament.events import Created
from engine.tournament.terms import DEFAULT_TERMS, Terms
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code, checked_title, key_or_new
from race_server.gateway.routes import Routes
from race_server.matches.codes import no_tournament
from race_server.matches.initial_events import bot_name, scripted_id
from race_server.matches.match_type import Matches
from race_server.parties import overlays
from race_server.parties.founding import Founder
from race_server.parties.overlays import Overlays
from race_server.parties.party_type import Parties
from race_server.parties.topic import PartyTopic
from race_server.parties.visits import Visits, remember
from race_server.protocol import tournament as protocol
from race_server.runtime.server_log import Secret
from race_server.runtime.topics import TopicServices
from race_server.store import Store
from race_server.support.clock import Clock
from race_server.support.limits import Limits
from race_server.tournaments import indexes, views
from race_server.tournaments.follower import TournamentFollower
from race_server.tournaments.heat_rules import must_race
from race_server.tournaments.topic import TournamentTopic
from race_server.tournaments.tournament_type import TOURNAMENT_LOG, TournamentAggregate, Tournaments


class TournamentServices(NamedTuple):
    store: Store
    secret: Secret
    clock: Clock
    limits: Limits
    matches: Matches
    parties: Parties
    founder: Founder
    visits: Visits
    overlays: Overlays
    tournaments: Tournaments
    follower: TournamentFollower
    topics: TopicServices


routes = Routes[TournamentServices]()


@routes.handles(protocol.CreateTournament)
async def create_tournament(
    services: TournamentServices, caller: Caller, request: protocol.CreateTournament
) -> protocol.TournamentCreated:
    terms = DEFAULT_TERMS.changed(_changes(request)).checked(
        services.clock(), services.limits.players
    )
    own = await _own_tournaments(services, caller.player)
    mark = services.secret.derive("tournament", f"{caller.player}/{key_or_new(request.key)}").hex()
    state = next((each for each in own if each.created.key == mark), None)
    if state is None:
        _spend_on_another(caller, own)
        state = await _create(services, mark, caller.player, caller.name, terms, request.language)
    # It exists now, so a connection that can follow no more must still learn its code.
    with contextlib.suppress(Refusal):
        await _follow(services, caller, state.code)
    return protocol.TournamentCreated(state.code)


@routes.handles(protocol.EditTournament)
async def edit_tournament(
    services: TournamentServices, caller: Caller, request: protocol.EditTournament
) -> None:
    changes = _changes(request)
    state = await _tell(services, caller, request.tournament, cmd.Edit(caller.player, changes))
    if "starts_at" in changes:
        await indexes.note_entries(services.store, state)
    if "title" in changes:
        await services.parties.open(state.code).ask(SetTitle(state.owner, changes["title"]))


def _changes(request: protocol.CreateTournament | protocol.EditTournament) -> dict[str, Any]:
    changes = protocol.terms_given(request)
    return changes | {"title": checked_title(changes["title"])} if "title" in changes else changes


@routes.handles(protocol.Tournament, open_to_banned=True, is_change=lambda _, x: x.follow is True)
async def read_tournament(
    services: TournamentServices, caller: Caller, request: protocol.Tournament
) -> protocol.TournamentState:
    code, overlay_code = request.tournament, None
    if overlays.is_code(code):
        party = await services.overlays.read(caller, code)
        code, overlay_code = party.code, party.overlay_code
        if await services.tournaments.find_readable(code) is None:
            raise overlays.unknown_code()
    code = _tournament(services, caller, code).code
    state = await services.follower.settled(code)
    is_to_race = await must_race(services.matches, state, caller.player)
    if request.follow is not False and not overlay_code:
        # A heat tells whose it is only to someone who has the tournament's code.
        remember(caller, code, invited=True)
    if request.follow:
        state = await _follow(services, caller, code, overlay_code)
    elif request.follow is False:
        for topic in caller.topics_of(TournamentTopic):
            if topic.code == code:
                topic.unsubscribe(caller)
    shared = services.tournaments.open(code).observer
    shown = shared.views_of(state) if isinstance(shared, TournamentTopic) else views.Views(state)
    viewer = views.Viewer.of(caller, caller.clock(), caller.limits, overlay_code)
    return shown.whole(viewer, must_race=is_to_race)


@routes.handles(protocol.Tournaments, only_reads=True)
async def list_tournaments(
    services: TournamentServices, caller: Caller, _: protocol.Tournaments
) -> protocol.OwnTournaments:
    player = caller.player
    own = (await _own_tournaments(services, player))[: services.limits.player_tournaments]
    return protocol.OwnTournaments([views.own_tournament(state, player) for state in own])


@routes.handles(protocol.Enter)
async def enter(services: TournamentServices, caller: Caller, request: protocol.Enter) -> None:
    player = caller.player
    state = await _tournament(services, caller, request.tournament).ask()
    entering, is_new = cmd.Enter(player, caller.name), player not in state.entrants
    if decide(state, entering, services.clock(), services.limits.race) and is_new:
        own = await _own_tournaments(services, player)
        _spend_on_another(caller, [each for each in own if each.code != state.code])
    await services.visits.invited_to(caller, state.code, no_tournament)
    await _follow(services, caller, state.code)
    # The row goes first: one without an entry is passed over, but an entry without one is lost.
    await indexes.note_entry(services.store, player, state)
    await services.tournaments.open(state.code).ask(entering)


@routes.handles(protocol.Withdraw, open_to_banned=True)
async def withdraw(
    services: TournamentServices, caller: Caller, request: protocol.Withdraw
) -> None:
    player = caller.player
    state = await _tell(services, caller, request.tournament, cmd.Withdraw(player))
    if player != state.owner and player not in state.entrants:
        await indexes.forget_entry(services.store, player, state.code)


@routes.handles(protocol.StartTournament)
async def start_tournament(
    services: TournamentServices, caller: Caller, request: protocol.StartTournament
) -> None:
    await _tell(services, caller, request.tournament, cmd.Start(caller.player))


@routes.handles(protocol.PauseTournament)
async def pause_tournament(
    services: TournamentServices, caller: Caller, request: protocol.PauseTournament
) -> None:
    await _tell(services, caller, request.tournament, cmd.Pause(caller.player, request.paused))


@routes.handles(protocol.RemoveEntrant)
async def remove_entrant(
    services: TournamentServices, caller: Caller, request: protocol.RemoveEntrant
) -> None:
    await _tell(services, caller, request.tournament, cmd.Remove(caller.player, request.player))


@routes.handles(protocol.EnterBot)
async def enter_bot(
    services: TournamentServices, caller: Caller, request: protocol.EnterBot
) -> None:
    state = await _tournament(services, caller, request.tournament).ask()
    bot = scripted_id("bot", f"{state.code}/{key_or_new(request.key)}")
    name = bot_name(request.level, [who.name for who in state.entrants.values()])
    await _tell(services, caller, state.code, cmd.EnterBot(caller.player, bot, name, request.level))


@routes.handles(protocol.Rerace)
async def rerace(services: TournamentServices, caller: Caller, request: protocol.Rerace) -> None:
    again = cmd.Rerace(caller.player, checked_code(request.match))
    state = await services.follower.settled(_tournament(services, caller, request.tournament).code)
    if decide(state, again, services.clock(), services.limits.race):
        caller.spend_on_new_match()
        # A tournament that has finished has given its lease up.
        await services.tournaments.reserve_lease(state.code)
    await _tell(services, caller, state.code, again)


@routes.handles(protocol.CancelTournament)
async def cancel_tournament(
    services: TournamentServices, caller: Caller, request: protocol.CancelTournament
) -> None:
    await _tell(services, caller, request.tournament, cmd.Cancel(caller.player))


def _tournament(services: TournamentServices, caller: Caller, text: str) -> TournamentAggregate:
    """Opens a tournament. An address that has tried too many wrong codes gets only its own."""
    code = checked_code(text)
    held = services.tournaments.held(code)
    if not (held and held.state and caller.player in (held.state.owner, *held.state.entrants)):
        caller.require_few_wrong_codes()
    return services.tournaments.open(code)


async def _tell(
    services: TournamentServices, caller: Caller, text: str, command: cmd.Command
) -> Tournament:
    code = _tournament(services, caller, text).code
    # The caller may have just seen a heat end, so the bracket takes that result first.
    await services.follower.catch_up(code)
    await services.tournaments.open(code).ask(command)
    return await services.follower.settled(code)


async def _follow(
    services: TournamentServices, caller: Caller, code: str, overlay_code: str | None = None
) -> Tournament:
    aggregate = services.tournaments.open(code)
    state = await aggregate.ask()
    others = [topic for topic in caller.topics_of(TournamentTopic) if topic.code != code]
    if len(others) >= (limit := caller.limits.connection_matches):
        raise Refusal(
            "limit",
            "too_many_followed_tournaments",
            "one connection can follow {most} tournaments at most",
            most=limit,
        )
    TournamentTopic.subscribe(caller, aggregate, services.topics).follow(caller, overlay_code)
    if caller.place and not (overlay_code or caller.banned):
        await _count_as_present(services, caller, code)
    return state


async def _count_as_present(services: TournamentServices, caller: Caller, code: str) -> None:
    """On a shared server, so that nobody is recognised as a member who follows the bracket."""
    party = await services.parties.find(code)
    if party and party.ties(caller.player).member:
        topic = PartyTopic.subscribe(caller, services.parties.open(code), services.topics)
        topic.follow_bracket(caller)
        arrival = Arrive(caller.player, caller.name, True, caller.session)
        await services.visits.ask_party(party, [arrival])


def _spend_on_another(caller: Caller, own: list[Tournament]) -> None:
    """An entry counts as a new match for its address, since it leads to heats being made."""
    if sum(not state.finish for state in own) >= (limit := caller.limits.player_tournaments):
        raise Refusal(
            "limit",
            "too_many_tournaments",
            "a player can be in {most} unfinished tournaments at most",
            most=limit,
        )
    caller.spend_on_new_match()


async def _create(
    services: TournamentServices, key: str, owner: str, name: str, terms: Terms, language: str
) -> Tournament:
    """The tournament for `key`. It has the code of its party, which holds its chat."""
    party = await services.founder.found(
        f"tournament/{key}", owner, name, title=terms.title, language=language
    )
    code = party.code
    await services.tournaments.reserve_lease(code)
    first = TOURNAMENT_LOG.encode(Created(services.clock(), code, key, owner, name, terms))
    state = await services.tournaments.create(code, [first])
    await indexes.note_entry(services.store, owner, state)
    return state


async def _own_tournaments(services: TournamentServices, player: str) -> list[Tournament]:
    """A player's latest tournaments, owned or entered: running, then to come, then finished."""
    found = []
    for code in await indexes.entered(
        services.store, player, 2 * services.limits.player_tournaments
    ):
        state = await services.tournaments.find_readable(code)
        if state and (player == state.owner or player in state.entrants):
            found.append(state)
    coming = [state for state in reversed(found) if not state.finish]
    coming.sort(key=lambda state: state.phase != "running")
    return coming + [state for state in found if state.finish]
