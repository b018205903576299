"""Finds all that a request about a match or a party depends on, and notes who has come in."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import NamedTuple

from engine.party import Party, deals
from engine.party.commands import Arrive, Command
from engine.party.decide import require_not_banned
from engine.race import Race, view
from engine.refusal import Refusal
from race_server.gateway.caller import Caller
from race_server.gateway.inputs import checked_code
from race_server.matches.codes import no_party
from race_server.matches.lookup import ask_match, named_match
from race_server.matches.match_type import Matches
from race_server.parties import adopting, indexes
from race_server.parties.deal_follower import DealFollower
from race_server.parties.founding import Founder
from race_server.parties.heats import Bracket, Heats
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.party_type import Parties
from race_server.runtime.topics import Subscriber
from race_server.store import Store
from race_server.store.archive.store import is_archived
from race_server.support.clock import Clock

# Milliseconds after which a visit moves a party up in the player's list again.
_NEW_VISIT = 600_000
# A connection's note of the parties that it has come across, and whether it showed their invite.
_PARTIES_MET = "parties"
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


@dataclass
class Visits:
    _store: Store
    _clock: Clock
    _matches: Matches
    _parties: Parties
    _founder: Founder
    _deals: DealFollower
    _heats: Heats

    async def visit(self, caller: Caller, code: str) -> Visit:
        """Finds a match and its party. If both are in memory, one round trip confirms them."""
        match = named_match(self._matches, caller, code)
        if match.state is None or not match.state.info.party:
            race = await match.ask()
            last = await self._founder.end_of_chain(race)
            party = await self._founder.party_of(last)
        else:
            race, party = await asyncio.gather(match.ask(), self._founder.party_of(match.state))
            last = race
        if race.info.policy.is_heat:
            race = await self._heats.revealed_if_due(race)
            await self._heats.load(race, caller.player)
            return Visit(race, party, None, self._heats.bracket(race))
        if party is None:
            poster = await self._posted_in(race, caller.player)
            return Visit(race, adopting.party_to_be(last), last, None, poster)
        current = race if party.match == race.info.match else await self._current_match(party)
        return Visit(race, party, current)

    async def visit_party(self, party: Party) -> Visit:
        return Visit(None, party, await self._current_match(party))

    async def visit_either(self, caller: Caller, code: str, *, if_removed: bool = False) -> Visit:
        """As `visit`, but the code can also be a party's. `if_removed` lets in a former member."""
        try:
            return await self.visit(caller, code)
        except Refusal as refusal:
            party = refusal.code == "not_found" and await self._parties.find(checked_code(code))
            if not party:
                raise
        if if_removed and party.person(caller.player).member:
            return await self.visit_party(party)
        return await self.visit_party(await self.open_to(caller, code))

    def refreshed(self, visited: Visit) -> Visit:
        """The same visit with the states that this node holds now. They count as being in use."""

        def held(code: str, known: Race | None) -> Race | None:
            match = self._matches.held(code) and self._matches.open(code)
            return (match and match.state) or (
                known if known and known.info.match == code else None
            )

        race, party, latest, _, poster = visited
        if poster and self._parties.held(poster.code):
            poster = self._parties.open(poster.code).state or poster
        race = race and held(race.info.match, race)
        code = latest.info.match if latest else None
        if party and party.code:
            if self._parties.held(party.code):
                party = self._parties.open(party.code).state or party
            code = party.match
        latest = race if race and race.info.match == code else held(code, latest) if code else None
        return Visit(race, party, latest, self._heats.bracket(race) if race else None, poster)

    async def adopted(self, visited: Visit) -> Visit:
        """The same visit, once the party of a match from before parties has been stored."""
        if visited.party is None or visited.party.code or visited.latest is None:
            return visited
        party = await self._founder.adopt(visited.latest)
        return self.refreshed(visited._replace(party=party))

    async def open_match(self, caller: Caller, code: str, *, to_all: bool = False) -> Race:
        """A match whose deal and moves are no secret from the caller any more, or from anyone."""
        race = await self._heats.revealed_if_due(await ask_match(self._matches, caller, code))
        party = await self._posted_in(race, caller.player)
        ties = ties_to_attempt(race, party, "" if to_all else caller.player)
        if closed := view.sight(race, caller.player, caller.clock(), ties).deal:
            raise closed
        return race

    async def recent_parties(self, player: str, limit: int) -> AsyncIterator[Party]:
        """A player's parties, latest first. Any in an unreachable archive is left out."""
        for code in await indexes.last_visited(self._store, player, limit):
            try:
                if party := await self._parties.find_readable(code):
                    yield party
            except Refusal:
                if not await is_archived(self._store, PARTY_LOG.name(code)):
                    raise

    async def open_to(
        self, caller: Caller, text: str, missing: Callable[[str], Refusal] = no_party
    ) -> Party:
        """The party of a party's or a series' code, unless it keeps the asker out."""
        party = await self.named_party(caller, text, missing)
        require_not_barred(party, caller.player)
        remember(caller, party.code, invited=True)
        return party

    async def named_party(
        self, caller: Caller, text: str, missing: Callable[[str], Refusal] = no_party
    ) -> Party:
        caller.require_few_wrong_codes()
        code = checked_code(text)
        if party := await self._founder.by_code(code):
            return party
        raise missing(code)

    async def invited_to(
        self, caller: Caller, text: str, missing: Callable[[str], Refusal] = no_party
    ) -> Party:
        """As `open_to`, and makes the caller a member, since they have shown an invite."""
        party = await self.open_to(caller, text, missing)
        return await self.ask_party(party, [Arrive(caller.player, caller.name, invited=True)])

    async def ask_party(self, party: Party, commands: list[Command]) -> Party:
        """Runs commands on the party. A member who arrives gets it first among their parties."""
        after, now = await self._parties.open(party.code).ask(*commands), self._clock()
        for player in (each.player for each in commands if isinstance(each, Arrive)):
            before = party.person(player)
            if after.person(player).member and (
                not before.member or now > before.seen_at + _NEW_VISIT
            ):
                await indexes.note_visit(self._store, player, party.code, now)
        return after

    async def _posted_in(self, race: Race, asker: str) -> Party | None:
        """The party whose posted deal this match is an attempt at, with the asker's own result."""
        info = race.info
        is_posted = info.origin.kind == "posted" and not info.imported
        party = await self._parties.find_readable(info.party) if is_posted and info.party else None
        if party is None:
            return None
        try:
            return await self._deals.settle(party, asker)
        except Refusal as refusal:
            # While the store takes no results, whoever may already see the attempt still can.
            if refusal.code != "unavailable" or not ties_to_attempt(race, party, asker).unsealed:
                raise
            return party

    async def _current_match(self, party: Party) -> Race | None:
        try:
            return await self._matches.find_readable(party.match) if party.match else None
        except Refusal:
            # A party at rest does not depend on an archive that is down.
            if not party.closed:
                raise
            return None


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
    return party.ties(viewer.player, viewer.notes.get(_PARTIES_MET, {}).get(party.code))


def remember(viewer: Subscriber, party: str, *, invited: bool) -> None:
    """Note that this connection has shown a party's invite, or has watched one of its races.

    Nothing is stored, so looking makes nobody a member. Coming in afterwards does.
    """
    met: dict[str, bool] = viewer.notes.setdefault(_PARTIES_MET, {})
    before = met.pop(party, None)
    met[party] = before or invited
    if met[party] != before:
        viewer.announce_rights()
    if len(met) > _PARTIES_A_CONNECTION_REMEMBERS:
        del met[next(iter(met))]


def require_not_barred(party: Party, player: str) -> None:
    require_not_banned(party, player)
    if party.ties(player).barred:
        raise Refusal("forbidden", "party_locked", "the host has locked this party")
