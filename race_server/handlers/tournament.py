"""Creating a tournament, entering and following it, and its owner's tools."""

import contextlib

from engine.race import Refusal, Settings
from engine.tournament import Tournament
from engine.tournament import commands as cmd
from engine.tournament.decide import decide
from engine.tournament.events import Terms
from race_server.handlers.context import RequestContext, checked_code
from race_server.handlers.lobby import key_or_new
from race_server.handlers.party import checked_title
from race_server.handlers.routes import handles
from race_server.handlers.visiting import invited_to
from race_server.matches.initial_events import bot_name, scripted_id
from race_server.modes import tournament as tournaments
from race_server.protocol import tournament as protocol
from race_server.tournaments import indexes, views
from race_server.tournaments.tournament_type import TournamentAggregate


@handles(protocol.CreateTournament)
async def create_tournament(
    context: RequestContext, request: protocol.CreateTournament
) -> protocol.TournamentCreated:
    node, size = context.node, request.heat_size
    terms = Terms(
        checked_title(context, request.title),
        size,
        size // 2 if request.advance is None else request.advance,
        request.pause,
        request.starts_at,
        Settings(**request.changes()),
        request.announce,
    ).checked(node.clock())
    if size > node.limits.players:
        raise Refusal("limit", f"a race takes {node.limits.players} players at most")
    own = await tournaments.own_tournaments(node, context.player)
    mark = node.secret.derive("tournament", f"{context.player}/{key_or_new(request.key)}").hex()
    state = next((each for each in own if each.created.key == mark), None)
    if state is None:
        _spend_on_another(context, own)
        state = await tournaments.create(node, mark, context.player, context.name, terms)
    # It exists now, so a connection that can follow no more must still learn its code.
    with contextlib.suppress(Refusal):
        await _follow(context, state.code)
    return protocol.TournamentCreated(state.code)


@handles(protocol.Tournament)
async def read_tournament(
    context: RequestContext, request: protocol.Tournament
) -> protocol.TournamentState:
    code = _tournament(context, request.tournament).code
    state = await context.node.tournament_follower.settled(code)
    if request.follow:
        if state.terms.settings.public:
            # In a public heat only a member is told whose heat it is. The removed can still read.
            with contextlib.suppress(Refusal):
                await invited_to(context, code, "tournament")
        state = await _follow(context, code)
    elif request.follow is False:
        context.broadcasters.tournaments.unfollow(context.subscriber, code)
    return views.tournament_state(state, context.player, context.node.clock())


@handles(protocol.Tournaments)
async def list_tournaments(
    context: RequestContext, _: protocol.Tournaments
) -> protocol.OwnTournaments:
    node, player = context.node, context.player
    own = (await tournaments.own_tournaments(node, player))[: node.limits.player_tournaments]
    return protocol.OwnTournaments([views.own_tournament(state, player) for state in own])


@handles(protocol.Enter)
async def enter(context: RequestContext, request: protocol.Enter) -> None:
    node, player = context.node, context.player
    state, entering = (
        await _tournament(context, request.tournament).ask(),
        cmd.Enter(player, context.name),
    )
    if decide(state, entering, node.clock(), node.limits.race) and player not in state.entrants:
        own = await tournaments.own_tournaments(node, player)
        _spend_on_another(context, [each for each in own if each.code != state.code])
    await invited_to(context, state.code, "tournament")
    await _follow(context, state.code)
    # The row goes first: one without an entry is passed over, but an entry without one is lost.
    await indexes.note_entry(node.store, player, state)
    await node.tournaments.open(state.code).ask(entering)


@handles(protocol.Withdraw)
async def withdraw(context: RequestContext, request: protocol.Withdraw) -> None:
    player = context.player
    state = await _tell(context, request.tournament, cmd.Withdraw(player))
    if player != state.owner and player not in state.entrants:
        await indexes.forget_entry(context.node.store, player, state.code)


@handles(protocol.StartTournament)
async def start_tournament(context: RequestContext, request: protocol.StartTournament) -> None:
    await _tell(context, request.tournament, cmd.Start(context.player))


@handles(protocol.PauseTournament)
async def pause_tournament(context: RequestContext, request: protocol.PauseTournament) -> None:
    await _tell(context, request.tournament, cmd.Pause(context.player, request.paused))


@handles(protocol.RemoveEntrant)
async def remove_entrant(context: RequestContext, request: protocol.RemoveEntrant) -> None:
    await _tell(context, request.tournament, cmd.Remove(context.player, request.player))


@handles(protocol.EnterBot)
async def enter_bot(context: RequestContext, request: protocol.EnterBot) -> None:
    state = await _tournament(context, request.tournament).ask()
    bot = scripted_id("bot", f"{state.code}/{key_or_new(request.key)}")
    name = bot_name(request.level, [who.name for who in state.entrants.values()])
    await _tell(context, state.code, cmd.EnterBot(context.player, bot, name, request.level))


@handles(protocol.Rerace)
async def rerace(context: RequestContext, request: protocol.Rerace) -> None:
    again = cmd.Rerace(context.player, checked_code(request.match))
    node, state = context.node, await _tournament(context, request.tournament).ask()
    if decide(state, again, node.clock(), node.limits.race):
        context.spend_on_new_match()
        # A tournament that has finished has given its lease up.
        await tournaments.hold_lease(node, state.code)
    await _tell(context, state.code, again)


@handles(protocol.CancelTournament)
async def cancel_tournament(context: RequestContext, request: protocol.CancelTournament) -> None:
    await _tell(context, request.tournament, cmd.Cancel(context.player))


def _tournament(context: RequestContext, text: str) -> TournamentAggregate:
    """An address that has tried too many wrong codes waits, except for its own tournaments."""
    code = checked_code(text)
    held = context.node.tournaments.held(code)
    if not (held and held.state and context.player in (held.state.owner, *held.state.entrants)):
        context.require_few_wrong_codes()
    return context.node.tournaments.open(code)


async def _tell(context: RequestContext, text: str, command: cmd.Command) -> Tournament:
    state = await _tournament(context, text).ask(command)
    return await context.node.tournament_follower.settled(state.code)


async def _follow(context: RequestContext, code: str) -> Tournament:
    aggregate = context.node.tournaments.open(code)
    state = await aggregate.ask()
    context.require_connected()
    context.broadcasters.tournaments.follow(aggregate, context.subscriber, context.player)
    return state


def _spend_on_another(context: RequestContext, own: list[Tournament]) -> None:
    """An entry counts as a new match for its address, since it leads to heats being made."""
    if sum(not state.finish for state in own) >= (limit := context.node.limits.player_tournaments):
        raise Refusal("limit", f"a player can be in {limit} unfinished tournaments at most")
    context.spend_on_new_match()
