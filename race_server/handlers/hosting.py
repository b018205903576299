"""The host's say over people. A party decides these, and a match only if it has no party."""

from typing import NamedTuple

from engine.party import Party
from engine.party import commands as party_cmd
from engine.race import Race, Refusal
from engine.race import commands as cmd
from engine.race.decide_host import require_fit_to_host
from engine.tournament.commands import Remove
from race_server.handlers.context import RequestContext
from race_server.handlers.heats import require_no_heat
from race_server.handlers.party import tell_party
from race_server.handlers.routes import handles
from race_server.modes.party import party_of
from race_server.modes.tournament import tournament_of
from race_server.protocol import party as protocol
from race_server.protocol import requests


class _Subject(NamedTuple):
    """What a host's request acts on: a party, and its match in hand whichever one was named."""

    race: Race
    party: Party | None
    standing_in: bool


@handles(requests.Lock)
async def lock(context: RequestContext, request: requests.Lock) -> None:
    race, party, standing_in = await _subject(context, request.match)
    require_no_heat(race, "only its own players can join it")
    if party:
        locking = party_cmd.Lock(context.player, request.locked, standing_in)
        await tell_party(context, party.code, locking)
    else:
        await context.ask(request.match, cmd.Lock(context.player, request.locked))


@handles(requests.Kick)
async def kick(context: RequestContext, request: requests.Kick) -> None:
    race, party, standing_in = await _subject(context, request.match)
    other = request.player
    tournament = await tournament_of(context.node, race)
    if (
        tournament
        and not tournament.finish
        and other in tournament.field
        and other != context.player
    ):
        await context.node.tournaments.open(tournament.code).ask(Remove(context.player, other))
        if party is None or other not in party.people:
            return
    if party and other in party.people:
        await tell_party(
            context, party.code, party_cmd.Ban(context.player, other, True, standing_in)
        )
    else:
        await context.node.matches.open(race.table.match).ask(cmd.Kick(context.player, other))


@handles(protocol.Mute)
async def mute(context: RequestContext, request: protocol.Mute) -> None:
    _, party, standing_in = await _subject(context, request.match)
    if party is None:
        raise Refusal("forbidden", "only the host of a party can mute, and this race has none")
    muting = party_cmd.Mute(context.player, request.player, request.muted, standing_in)
    await tell_party(context, party.code, muting)


@handles(requests.HandOver)
async def hand_over(context: RequestContext, request: requests.HandOver) -> None:
    """The owner gives the party away. A stand-in only passes standing in on."""
    race, party, _ = await _subject(context, request.match)
    require_no_heat(race, "it has no host")
    player, other, match = context.player, request.player, race.table.match
    if party and (player in party.hosts or other == party.owner):
        if race.seat_of(other):
            require_fit_to_host(race, other)
        await tell_party(context, party.code, party_cmd.HandOver(player, other))
        if player != party.owner or race.table.finish:
            return
        player = other
    await context.node.matches.open(match).ask(cmd.HandOver(player, other))


async def _subject(context: RequestContext, code: str) -> _Subject:
    race = await context.ask(code)
    party = await party_of(context.node, race)
    if party and party.match and party.match != race.table.match:
        race = await context.node.matches.find_readable(party.match) or race
    if party is None or party.match != race.table.match or race.table.host != context.player:
        return _Subject(race, party, standing_in=False)
    # A finished match keeps its last host, who stands in only until a rightful one is back.
    relieved = race.table.finish and any(party.person(host).sessions for host in party.hosts)
    return _Subject(race, party, standing_in=not relieved)
