"""Finds all that a request about a match or a party depends on, and notes who has come in."""

import asyncio
from typing import NamedTuple

from engine.party import Party, deals
from engine.party.commands import Arrive, Command
from engine.party.decide import require_not_banned
from engine.race import Race, view
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code
from race_server.matches.lookup import named_match
from race_server.parties import adopting, founding, indexes
from race_server.parties.heats import Bracket
from race_server.parties.services import PartyServices
from race_server.runtime.codes import not_found
from race_server.runtime.topics import Subscriber

# Milliseconds after which a visit moves a party up in the player's list again.
_NEW_VISIT = 600_000
_PARTIES_A_CONNECTION_REMEMBERS = 32


class Visit(NamedTuple):
    """The match that a request names, its party, and the party's `latest` match.

    `race` is None if the request names the party, and `party` for a match that is played alone.
    A match from before parties has one without a code, which is stored only by `adopted`.
    `latest` is None in a tournament, and if its log is lost. An attempt at a posted deal is played
    alone, and `posted_in` is the party that says who may see it.
    """

    race: Race | None
    party: Party | None
    latest: Race | None
    bracket: Bracket | None = None
    posted_in: Party | None = None

    @property
    def party_code(self) -> str:
        return self.party.code if self.party else ""


async def visit(services: PartyServices, caller: Caller, code: str) -> Visit:
    """The match with this code. If it is in memory, one round trip checks it and its party."""
    match = named_match(services.matches, caller, code)
    if match.state is None or not match.state.info.party:
        race = await match.ask()
        last = await founding.end_of_chain(services, race)
        party = await founding.party_of(services, last)
    else:
        race, party = await asyncio.gather(match.ask(), founding.party_of(services, match.state))
        last = race
    if race.info.policy.is_heat:
        race = await services.heats.revealed_if_due(race)
        await services.heats.load(race, caller.player)
        return Visit(race, party, None, services.heats.bracket(race))
    if party is None:
        poster = await posted_in(services, race, caller.player)
        return Visit(race, adopting.party_to_be(last), last, None, poster)
    current = race if party.match == race.info.match else await _current_match(services, party)
    return Visit(race, party, current)


async def posted_in(services: PartyServices, race: Race, asker: str) -> Party | None:
    """The party whose posted deal this match is an attempt at, with the asker's own result."""
    info = race.info
    is_posted = info.origin.kind == "posted" and not info.imported
    party = await services.parties.find_readable(info.party) if is_posted and info.party else None
    if party is None:
        return None
    try:
        return await services.deals.settle(party, asker)
    except Refusal as refusal:
        # While the store takes no results, whoever may already see the attempt still can.
        if refusal.code != "unavailable" or not ties_to_attempt(race, party, asker).unsealed:
            raise
        return party


async def visit_party(services: PartyServices, party: Party) -> Visit:
    return Visit(None, party, await _current_match(services, party))


async def visit_either(services: PartyServices, caller: Caller, code: str) -> Visit:
    """For a request that takes a party's code in place of a match's."""
    try:
        return await visit(services, caller, code)
    except Refusal as refusal:
        if refusal.code != "not_found" or not await services.parties.find(checked_code(code)):
            raise
    return await visit_party(services, await open_to(services, caller, code))


async def _current_match(services: PartyServices, party: Party) -> Race | None:
    try:
        return await services.matches.find_readable(party.match) if party.match else None
    except Refusal:
        # A party at rest does not depend on an archive that is down.
        if not party.closed:
            raise
        return None


def refreshed(services: PartyServices, visited: Visit) -> Visit:
    """The same visit by what this node holds now, which it keeps in memory for a while longer."""

    def held(code: str, known: Race | None) -> Race | None:
        match = services.matches.held(code) and services.matches.open(code)
        return (match and match.state) or (known if known and known.info.match == code else None)

    race, party, latest, _, poster = visited
    if poster and services.parties.held(poster.code):
        poster = services.parties.open(poster.code).state or poster
    race = race and held(race.info.match, race)
    code = latest.info.match if latest else None
    if party and party.code:
        if services.parties.held(party.code):
            party = services.parties.open(party.code).state or party
        code = party.match
    latest = race if race and race.info.match == code else held(code, latest) if code else None
    return Visit(race, party, latest, services.heats.bracket(race) if race else None, poster)


async def adopted(services: PartyServices, visited: Visit) -> Visit:
    """The same visit, once the party of a match from before parties has been stored."""
    if visited.party is None or visited.party.code or visited.latest is None:
        return visited
    party = await founding.adopt(services, visited.latest)
    return refreshed(services, visited._replace(party=party))


def sight(visited: Visit, viewer: Subscriber, now: int, of: Race | None = None) -> view.Sight:
    """What the viewer may see of the visited match, or `of` another of its party."""
    race = of or visited.race
    assert race is not None
    return view.sight(race, viewer.player, now, ties_in(visited, viewer))


def ties_in(visited: Visit, viewer: Subscriber) -> view.Ties:
    if visited.race and visited.posted_in:
        return ties_to_attempt(visited.race, visited.posted_in, viewer.player)
    return ties(visited.party, viewer)


def ties_to_attempt(race: Race, party: Party | None, player: str) -> view.Ties:
    deal = party.deal(race.info.origin.ref) if party else None
    return view.Ties(unsealed=bool(party and deal and deals.is_unsealed_for(party, deal, player)))


def ties(party: Party | None, viewer: Subscriber) -> view.Ties:
    if party is None:
        return view.Ties()
    return party.ties(viewer.player, viewer.parties_met.get(party.code))


def remember(viewer: Subscriber, party: str, *, invited: bool) -> None:
    """Note that this connection has shown a party's invite, or has watched one of its races.

    Nothing is stored, so looking makes nobody a member. Coming in afterwards does.
    """
    met = viewer.parties_met
    before = met.pop(party, None)
    met[party] = before or invited
    if met[party] != before:
        viewer.announce_rights()
    if len(met) > _PARTIES_A_CONNECTION_REMEMBERS:
        del met[next(iter(met))]


async def open_to(services: PartyServices, caller: Caller, text: str, noun: str = "party") -> Party:
    """The party of a party's or a series' code, unless it keeps the asker out."""
    party = await named_party(services, caller, text, noun)
    require_not_barred(party, caller.player)
    remember(caller, party.code, invited=True)
    return party


async def named_party(services: PartyServices, caller: Caller, text: str, noun: str) -> Party:
    caller.require_few_wrong_codes()
    code = checked_code(text)
    if party := await founding.by_code(services, code):
        return party
    raise not_found(noun, code)


def require_not_barred(party: Party, player: str) -> None:
    require_not_banned(party, player)
    if party.ties(player).barred:
        raise Refusal("forbidden", "party_locked", "the host has locked this party")


async def invited_to(
    services: PartyServices, caller: Caller, text: str, noun: str = "party"
) -> Party:
    """For a request that comes in by a party's or a series' code, which makes a member."""
    party = await open_to(services, caller, text, noun)
    return await tell(services, party, [Arrive(caller.player, caller.name, invited=True)])


async def tell(services: PartyServices, party: Party, commands: list[Command]) -> Party:
    """Have the party decide. A member who arrives gets it at the top of their recent parties."""
    after, now = await services.parties.open(party.code).ask(*commands), services.clock()
    for player in (each.player for each in commands if isinstance(each, Arrive)):
        before = party.person(player)
        if after.person(player).member and (not before.member or now > before.seen_at + _NEW_VISIT):
            await indexes.note_visit(services.store, player, party.code, now)
    return after
