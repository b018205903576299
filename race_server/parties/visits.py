"""Meeting a match together with its party: coming in, and what the viewer may then see."""

import asyncio
from typing import NamedTuple

from engine.party import Party
from engine.party.commands import Arrive
from engine.race import Race, view
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code
from race_server.matches import views
from race_server.matches.lookup import ask_match, named_match
from race_server.matches.pushes.scene import Scene
from race_server.matches.pushes.topic import MatchTopic
from race_server.parties import founding, indexes
from race_server.parties.services import PartyServices
from race_server.parties.topic import PartyTopic
from race_server.protocol.replies import MatchState

# Milliseconds after which a visit moves a party up in the player's list again.
_NEW_VISIT = 600_000


class Visit(NamedTuple):
    """A match with its party, and the match that it leads on to, where a guest's view needs it."""

    race: Race
    party: Party | None
    following: Race | None = None


async def visit(services: PartyServices, caller: Caller, code: str) -> Visit:
    race, party = await _match_and_party(services, caller, code)
    race = await services.heats.revealed_if_due(race)
    leads_to = _next_code(race, party)
    if leads_to and not sight(caller, race, party).inside:
        return Visit(race, party, await services.matches.find_readable(leads_to))
    return Visit(race, party)


async def _match_and_party(
    services: PartyServices, caller: Caller, code: str
) -> tuple[Race, Party | None]:
    """If the match is in memory its party is known, so one round trip checks both."""
    match = named_match(services.matches, caller, code)
    if match.state is None:
        race = await match.ask()
        return race, await founding.party_of(services, race)
    return await asyncio.gather(match.ask(), founding.party_of(services, match.state))


def sight(caller: Caller, race: Race, party: Party | None) -> view.Sight:
    admission = party.admission(caller.player) if party else None
    return view.sight(race, caller.player, caller.clock(), admission)


async def invited_to(
    services: PartyServices, caller: Caller, text: str, noun: str = "party"
) -> Party:
    """The party of a party's or a series' code, which makes the asker a member."""
    return await arrive(services, caller, await open_to(services, caller, text, noun), invited=True)


async def open_to(services: PartyServices, caller: Caller, text: str, noun: str = "party") -> Party:
    """The party of a code, unless its lock keeps the asker out."""
    caller.require_few_wrong_codes()
    code = checked_code(text)
    party = await founding.by_code(services, code)
    if party is None:
        raise Refusal(
            "not_found",
            "not_found",
            "there is no {noun} {code} on this server",
            noun=noun,
            code=code,
        )
    if party.locked and not party.person(caller.player).member:
        raise Refusal("forbidden", "party_locked", "the host has locked this party")
    return party


async def arrive(
    services: PartyServices,
    caller: Caller,
    party: Party,
    *,
    invited: bool,
    connected: bool = False,
    seated: bool = False,
) -> Party:
    """Note the asker as a member or a guest. Refuses one who was removed."""
    player = caller.player
    person, now = party.person(player), services.clock()
    arrival = Arrive(player, caller.name, invited, caller.session if connected else None, seated)
    party = await services.parties.open(party.code).ask(arrival)
    if party.person(player).member and (not person.member or now > person.seen_at + _NEW_VISIT):
        await indexes.note_visit(services.store, player, party.code, now)
    return party


async def enter(
    services: PartyServices, caller: Caller, match: MatchTopic, visited: Visit, *, seated: bool
) -> None:
    """Be in the party of a match that the caller is subscribed to, until leaving that match."""
    race, party = visited.race, visited.party
    await services.heats.require_may_enter(caller.player, race, seated=seated)
    banned = party is not None and party.person(caller.player).banned_by is not None
    # Someone who was removed can still watch what anyone can.
    if party and not (banned and not seated and race.table.settings.public):
        aggregate = services.parties.open(party.code)
        if aggregate.state is None:
            await aggregate.ask()
        match.require_subscribed(caller)
        PartyTopic.subscribe(caller, aggregate, services.topics).enter_match(caller, match)
        invited = sight(caller, race, party).inside
        try:
            await arrive(services, caller, party, invited=invited, connected=True, seated=seated)
        except Refusal as refusal:
            # A finished match stays readable while the store takes no writes.
            if banned or refusal.code != "unavailable" or not race.table.finish:
                raise


def match_state(
    services: PartyServices, caller: Caller, race: Race, visited: Visit, scene: Scene | None = None
) -> MatchState:
    """The match as the asker may see it now. Nothing is awaited, so pushes follow on exactly.

    For a spectator, the phase and the figures are those of their `scene`.
    """
    player, party = caller.player, visited.party
    if party and (held := services.parties.held(party.code)):
        party = held.state or party
    seen = sight(caller, race, party)
    spectators = services.presence.spectators(race.table.match)
    # No host can remove an overlay, so it hears nothing.
    chat = party.chat if party and not party.is_overlay(player) else ()
    lines = [line for line in chat if seen.hears(line)]
    shown, order = race, None
    if scene:
        live = {name: getattr(race.table, name) for name in ("chat", "public_chat", "par")}
        shown, order = scene.race._replace(table=scene.race.table._replace(**live)), scene.order
    state = views.match_state(shown, seen, services.clock(), spectators, lines, order)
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


async def open_match(services: PartyServices, caller: Caller, code: str) -> Race:
    """A match whose deal and moves are no secret any more."""
    race = await services.heats.revealed_if_due(await ask_match(services.matches, caller, code))
    if closed := view.sight(race, caller.player, caller.clock()).deal:
        raise closed
    return race
