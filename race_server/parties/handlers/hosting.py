"""The host's say over people. A party decides these, and a match only if it has no party."""

from typing import NamedTuple

from engine.party import Party
from engine.party import commands as party_cmd
from engine.race import Race
from engine.race import commands as cmd
from engine.race.decide.host import require_fit_to_host, require_may_intervene
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.routes import Routes
from race_server.matches.lookup import ask_match
from race_server.parties.founding import party_of
from race_server.parties.handlers.party import tell_party
from race_server.parties.heats import require_no_heat
from race_server.parties.services import PartyServices
from race_server.protocol import party as protocol
from race_server.protocol import requests

routes = Routes[PartyServices]()


class _Subject(NamedTuple):
    """What a host's request acts on: a party, and its match in hand whichever one was named."""

    race: Race
    party: Party | None
    standing_in: bool


@routes.handles(requests.Lock)
async def lock(services: PartyServices, caller: Caller, request: requests.Lock) -> None:
    race, party, standing_in = await _subject(services, caller, request.match)
    require_no_heat(race, "only its own players can join it")
    if party:
        locking = party_cmd.Lock(caller.player, request.locked, standing_in)
        await tell_party(services, caller, party.code, locking)
    else:
        await ask_match(
            services.matches, caller, request.match, cmd.Lock(caller.player, request.locked)
        )


@routes.handles(requests.Kick)
async def kick(services: PartyServices, caller: Caller, request: requests.Kick) -> None:
    race, party, standing_in = await _subject(services, caller, request.match)
    other = request.player
    # A ban from the party would keep a racer from their seat, whatever the match decides.
    if race.seat_of(other):
        require_may_intervene(race)
    was_entrant = await services.heats.remove_entrant(caller.player, other, race)
    if was_entrant and (party is None or other not in party.people):
        return
    if party and other in party.people:
        await tell_party(
            services, caller, party.code, party_cmd.Ban(caller.player, other, True, standing_in)
        )
    else:
        await services.matches.open(race.table.match).ask(cmd.Kick(caller.player, other))


@routes.handles(protocol.Mute)
async def mute(services: PartyServices, caller: Caller, request: protocol.Mute) -> None:
    _, party, standing_in = await _subject(services, caller, request.match)
    if party is None:
        raise Refusal(
            "forbidden",
            "no_party_to_mute",
            "only the host of a party can mute, and this race has none",
        )
    muting = party_cmd.Mute(caller.player, request.player, request.muted, standing_in)
    await tell_party(services, caller, party.code, muting)


@routes.handles(requests.HandOver)
async def hand_over(services: PartyServices, caller: Caller, request: requests.HandOver) -> None:
    """The owner gives the party away. A stand-in only passes standing in on."""
    race, party, _ = await _subject(services, caller, request.match)
    require_no_heat(race, "it has no host")
    player, other, match = caller.player, request.player, race.table.match
    if party and (player in party.hosts or other == party.owner):
        if race.seat_of(other):
            require_fit_to_host(race, other)
        await tell_party(services, caller, party.code, party_cmd.HandOver(player, other))
        if player != party.owner or race.table.finish:
            return
        player = other
    await services.matches.open(match).ask(cmd.HandOver(player, other))


async def _subject(services: PartyServices, caller: Caller, code: str) -> _Subject:
    race = await ask_match(services.matches, caller, code)
    party = await party_of(services, race)
    if party and party.match and party.match != race.table.match:
        race = await services.matches.find_readable(party.match) or race
    if party is None or party.match != race.table.match or race.table.host != caller.player:
        return _Subject(race, party, standing_in=False)
    # A finished match keeps its last host, who stands in only until a rightful one is back.
    relieved = race.table.finish and any(party.person(host).sessions for host in party.hosts)
    return _Subject(race, party, standing_in=not relieved)
