"""Meeting a match together with its party: coming in, and what the viewer may then see."""

import asyncio
from typing import NamedTuple

from engine.party import Party
from engine.party.commands import Arrive
from engine.race import Race, Refusal, view
from race_server.broadcast.scene import Scene
from race_server.handlers.context import RequestContext, checked_code
from race_server.handlers.heats import require_may_enter, revealed_if_due
from race_server.matches import views
from race_server.modes import party as parties
from race_server.parties import indexes
from race_server.protocol.replies import MatchState
from race_server.support.pacing import take_turn

# Milliseconds after which a visit moves a party up in the player's list again.
_NEW_VISIT = 600_000


class Visit(NamedTuple):
    """A match with its party, and the match that it leads on to, where a guest's view needs it."""

    race: Race
    party: Party | None
    following: Race | None = None


async def visit(context: RequestContext, code: str) -> Visit:
    race, party = await _match_and_party(context, code)
    race = await revealed_if_due(context, race)
    leads_to = _next_code(race, party)
    if leads_to and not sight(context, race, party).inside:
        return Visit(race, party, await context.node.matches.find_readable(leads_to))
    return Visit(race, party)


async def _match_and_party(context: RequestContext, code: str) -> tuple[Race, Party | None]:
    """If the match is in memory its party is known, so one round trip checks both."""
    match = context.match(code)
    if match.state is None:
        race = await match.ask()
        return race, await parties.party_of(context.node, race)
    both = await asyncio.gather(match.ask(), parties.party_of(context.node, match.state))
    # Those two took their turns in tasks of their own, and the work of the reply comes in this one.
    await take_turn()
    return both


def sight(context: RequestContext, race: Race, party: Party | None) -> view.Sight:
    admission = party.admission(context.player) if party else None
    return view.sight(race, context.player, context.node.clock(), admission)


async def invited_to(context: RequestContext, text: str, noun: str = "party") -> Party:
    """The party of a party's or a series' code, which makes the asker a member."""
    return await arrive(context, await open_to(context, text, noun), invited=True)


async def open_to(context: RequestContext, text: str, noun: str = "party") -> Party:
    """The party of a code, unless its lock keeps the asker out."""
    context.require_few_wrong_codes()
    code = checked_code(text)
    party = await parties.by_code(context.node, code)
    if party is None:
        raise Refusal("not_found", f"there is no {noun} {code} on this server")
    if party.locked and not party.person(context.player).member:
        raise Refusal("forbidden", "the host has locked this party")
    return party


async def arrive(
    context: RequestContext,
    party: Party,
    *,
    invited: bool,
    connected: bool = False,
    seated: bool = False,
) -> Party:
    """Note the asker as a member or a guest. Refuses one who was removed."""
    node, player = context.node, context.player
    person, now = party.person(player), node.clock()
    arrival = Arrive(player, context.name, invited, context.session if connected else None, seated)
    party = await node.parties.open(party.code).ask(arrival)
    if party.person(player).member and (not person.member or now > person.seen_at + _NEW_VISIT):
        await indexes.note_visit(node.store, player, party.code, now)
    return party


async def enter(context: RequestContext, visited: Visit, *, seated: bool) -> None:
    """Be in a match's party for as long as in the match. Call it inside `context.entering`."""
    race, party, node = visited.race, visited.party, context.node
    await require_may_enter(context, race, seated=seated)
    context.require_connected()
    banned = party is not None and party.person(context.player).banned_by is not None
    # Someone who was removed can still watch what anyone can.
    if party and not (banned and not seated and race.table.settings.public):
        aggregate, match = node.parties.open(party.code), context.match(race.table.match)
        context.broadcasters.parties.enter(
            aggregate, context.subscriber, context.player, context.session, match
        )
        invited = sight(context, race, party).inside
        try:
            await arrive(context, party, invited=invited, connected=True, seated=seated)
        except Refusal as refusal:
            # A finished match stays readable while the store takes no writes.
            if banned or refusal.code != "unavailable" or not race.table.finish:
                raise
        context.require_connected()


def match_state(
    context: RequestContext, race: Race, visited: Visit, scene: Scene | None = None
) -> MatchState:
    """The match as the asker may see it now. Nothing is awaited, so pushes follow on exactly.

    For a spectator, the phase and the figures are those of their `scene`.
    """
    node, player, party = context.node, context.player, visited.party
    if party and (held := node.parties.held(party.code)):
        party = held.state or party
    seen = sight(context, race, party)
    spectators = node.presence.spectators(race.table.match)
    # No host can remove an overlay, so it hears nothing.
    chat = party.chat if party and not party.is_unseen(player) else ()
    lines = [line for line in chat if seen.hears(line)]
    shown, order = race, None
    if scene:
        live = {name: getattr(race.table, name) for name in ("chat", "public_chat", "par")}
        shown, order = scene.race._replace(table=scene.race.table._replace(**live)), scene.order
    state = views.match_state(shown, seen, node.clock(), spectators, lines, order)
    code, following = _next_code(race, party), visited.following
    if seen.inside:
        state.rematch = code
    elif following and following.table.match == code:
        has_code = party is None and following.seat_of(player) is not None
        state.rematch = code if has_code or seen.leads_to(following.table.settings) else None
    if party and seen.inside and race.table.policy.is_heat:
        state.tournament = party.code
    elif party and seen.inside and race.table.host:
        state.party, state.locked = party.code, party.locked
        state.owner, state.cohosts = party.owner, party.hosts[1:]
    return state


def _next_code(race: Race, party: Party | None) -> str | None:
    """A finished match leads to its party's match in hand, or without one to its rematch."""
    table = race.table
    if party and table.finish and party.match != table.match:
        return party.match
    return table.rematch
