"""The requests that the party decides: chat, reactions, and the hosts' say over its people."""

from collections.abc import Callable

from engine.party import Party
from engine.party.commands import React, Say
from engine.party.reactions import wait_to_react
from engine.refusal import Refusal
from race_server.gateway.caller import Caller, TooFast
from race_server.gateway.inputs import checked_text, checked_title, key_or_new
from race_server.gateway.routes import Routes, never
from race_server.parties import indexes, overlays
from race_server.parties.rights import Plan, Rights
from race_server.parties.services import PartyServices
from race_server.parties.visits import Visit
from race_server.protocol import party as protocol
from race_server.protocol import reactions, requests, seasons

routes = Routes[PartyServices]()


@routes.handles(requests.Chat, is_change=never)
async def chat(services: PartyServices, caller: Caller, request: requests.Chat) -> None:
    text = checked_text(request.text, caller.limits.chat_length, "chat line")
    key = key_or_new(request.key)
    await _in_match(services, caller, request.match, lambda rights: rights.chat(text, key))


@routes.handles(reactions.React, is_change=never)
async def react(services: PartyServices, caller: Caller, request: reactions.React) -> None:
    visited, key = await services.visits.visit(caller, request.match), key_or_new(request.key)
    try:
        await _carry_out(
            services, caller, visited, lambda rights: rights.react(request.reaction, key)
        )
    except Refusal as refusal:
        race, party, *_ = services.visits.refreshed(visited)
        if refusal.key != "reacting_too_fast" or not (race and party):
            raise
        seated = race.seat_of(caller.player) is not None
        command = React(caller.player, race.info.match, request.reaction, key, seated)
        wait = max(1, wait_to_react(party, command, services.clock()))
        raise TooFast(wait, "reacting_too_fast", "wait a moment before you react again") from None


@routes.handles(requests.Lock)
async def lock(services: PartyServices, caller: Caller, request: requests.Lock) -> None:
    await _in_match(services, caller, request.match, lambda rights: rights.lock(request.locked))


@routes.handles(requests.Kick)
async def kick(services: PartyServices, caller: Caller, request: requests.Kick) -> None:
    await _in_match(services, caller, request.match, lambda rights: rights.kick(request.player))


@routes.handles(protocol.Mute)
async def mute(services: PartyServices, caller: Caller, request: protocol.Mute) -> None:
    player, muted = request.player, request.muted
    await _in_match(services, caller, request.match, lambda rights: rights.mute(player, muted))


@routes.handles(protocol.DeleteLines)
async def delete_lines(
    services: PartyServices, caller: Caller, request: protocol.DeleteLines
) -> None:
    await _in_match(
        services, caller, request.match, lambda rights: rights.delete_lines(request.player)
    )


@routes.handles(requests.HandOver)
async def hand_over(services: PartyServices, caller: Caller, request: requests.HandOver) -> None:
    await _in_match(
        services, caller, request.match, lambda rights: rights.hand_over(request.player)
    )


@routes.handles(protocol.Title)
async def title(services: PartyServices, caller: Caller, request: protocol.Title) -> None:
    text = checked_title(request.title)
    await _in_party(services, caller, request.party, lambda rights: rights.title(text))


@routes.handles(protocol.Cohost)
async def cohost(services: PartyServices, caller: Caller, request: protocol.Cohost) -> None:
    player, named = request.player, request.cohost
    await _in_party(services, caller, request.party, lambda rights: rights.cohost(player, named))


@routes.handles(protocol.Readmit)
async def readmit(services: PartyServices, caller: Caller, request: protocol.Readmit) -> None:
    await _in_party(services, caller, request.party, lambda rights: rights.readmit(request.player))


@routes.handles(seasons.NewSeason)
async def new_season(services: PartyServices, caller: Caller, request: seasons.NewSeason) -> None:
    party = await services.visits.open_to(caller, request.party)
    # A race that has just finished belongs to the old season, and a banned player can't win it.
    await services.accounts.catch_up(party.code)
    party = await services.follower.settle(party.code)
    await _carry_out(services, caller, Visit(None, party, None), Rights.new_season)


@routes.handles(protocol.Overlay)
async def overlay(
    services: PartyServices, caller: Caller, request: protocol.Overlay
) -> protocol.OverlayCode:
    code, renew = overlays.new_code(), request.renew
    party = await _in_party(services, caller, request.party, lambda x: x.overlay(code, renew=renew))
    assert party.overlay_code is not None
    await indexes.note_overlay(services.store, party)
    return protocol.OverlayCode(party.overlay_code)


async def _in_match(
    services: PartyServices, caller: Caller, code: str, plan: Callable[[Rights], Plan]
) -> None:
    await _carry_out(services, caller, await services.visits.visit_either(caller, code), plan)


async def _in_party(
    services: PartyServices, caller: Caller, code: str, plan: Callable[[Rights], Plan]
) -> Party:
    party = await services.visits.open_to(caller, code)
    return await _carry_out(services, caller, Visit(None, party, None), plan)


async def _carry_out(
    services: PartyServices, caller: Caller, visited: Visit, make_plan: Callable[[Rights], Plan]
) -> Party:
    """Checks a request and runs its plan, in the party and then in the party's latest match."""
    rights = Rights.of(caller, visited)
    plan = make_plan(rights)
    # A match from before parties gets one only when a request is about to change something.
    if not visited.party_code and rights.has_effect(plan):
        visited = await services.visits.adopted(visited)
    party, race = visited.party, visited.latest or visited.race
    assert party is not None
    if plan.entrant:
        await services.heats.remove_entrant(party.code, caller.player, plan.entrant)
    if plan.party and party.code:
        party = await services.visits.ask_party(party, list(plan.party))
        # A new host, lock or ban must reach the match before the reply. Chat never affects it.
        if not isinstance(plan.party[-1], Say | React):
            party = await services.follower.settle(party.code)
    if plan.match and race:
        await services.matches.open(race.info.match).ask(*plan.match)
    return party
