"""Founds a party exactly once, finds it by a code or a match, and sets its current match."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from engine.party import Event, Party
from engine.party.commands import OpenMatch
from engine.party.events import Founded
from engine.race import Origin, Race
from engine.race.commands import Adopt
from race_server.club.queries import ClubQueries
from race_server.club.series import read_series
from race_server.matches import specs
from race_server.matches.codes import kind_of
from race_server.matches.initial_events import MatchSpec
from race_server.matches.match_type import Matches
from race_server.parties import adopting, indexes
from race_server.parties.follower import PartyFollower
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.party_type import Parties
from race_server.protocol.codes import code_from
from race_server.runtime.server_log import Secret
from race_server.store import EMPTY, Store
from race_server.store.raw_logs import read_whole, try_append
from race_server.support.clock import Clock


@dataclass
class Founder:
    _store: Store
    _secret: Secret
    _clock: Clock
    _matches: Matches
    _queries: ClubQueries
    _parties: Parties
    _follower: PartyFollower

    async def found(
        self,
        key: str,
        owner: str,
        name: str,
        *,
        title: str | None = None,
        rounds: int | None = None,
        language: str = "en",
        adopts: Race | None = None,
    ) -> Party:
        """The party for `key`. One that `adopts` a match takes over its people, bans and lock."""
        key_digest, now = self._secret.derive("party key", key).hex()[:16], self._clock()
        party: Party | None = None
        for attempt in count():
            code = code_from(self._secret.derive("party", key, attempt))
            if await kind_of(self._store, code) is None:
                people = adopting.match_events(adopts, now) if adopts else ()
                founded = Founded(now, code, key_digest, owner, name, title, rounds, language)
                party = await self._begin(code, [founded, *people])
            else:
                party = await self._parties.find_unless_lost(code)
            # Something else can have this code by chance. The key then gives a further code.
            if party and party.founded.key == key_digest:
                break
        assert party is not None
        await indexes.note_founding(self._store, party, now)
        return party

    async def by_code(self, code: str) -> Party | None:
        """The party with this code, or the one that plays the series with it."""
        if party := await self._parties.find(code):
            return party
        if alias := (await read_whole(self._store, _alias(code))).entries:
            return await self._parties.find(alias[0].decode())
        if series := await read_series(self._store, code):
            club = await self._queries.indexes()
            events = await adopting.series_events(series, self._matches, club, self._clock())
            party = await self._begin(code, events)
            await indexes.note_founding(self._store, party, party.at)
            return party
        return None

    async def adopt(self, race: Race) -> Party:
        """Give a party to a match that was made without one."""
        info = race.info
        key = f"adopt/{info.match}/{info.created_at}"
        party = await self.found(key, *adopting.owner_of(race), adopts=race)
        await self._matches.open(info.match).ask(Adopt(party.code))
        return await self._follower.settle(party.code)

    async def end_of_chain(self, race: Race) -> Race:
        """Follows the rematches of a match from before parties, and gives the last."""
        while race.info.rematch and not race.info.party:
            if (rematch := await self._matches.find_readable(race.info.rematch)) is None:
                break
            race = rematch
        return race

    async def party_of(self, race: Race) -> Party | None:
        """The party that plays a match. A match that is played alone has none.

        A party's first match becomes its current one here, if its creation did not get that far.
        """
        info = race.info
        if info.policy.solo:
            return None
        is_round = info.origin.kind == "series" and not info.imported
        if not (code := info.party or (info.origin.ref if is_round else None)):
            return None
        may_be_first = bool(info.party) and not info.policy.is_heat
        # A party that has just been founded here need not be asked for its state first.
        held = self._parties.held(code) if may_be_first else None
        party = held.state if held and held.state and not held.state.opened else None
        party = party or await self.by_code(code)
        if party and not party.opened and may_be_first:
            return await self.make_current(party, race)
        return party

    async def make_current(self, party: Party, race: Race) -> Party:
        info = race.info
        series = info.origin.ref if info.origin.kind == "series" else None
        # The lease of an unfinished match stands in for its party's until a node has claimed that.
        if info.finish:
            await self._parties.reserve_lease(party.code)
        bots = specs.bot_levels(race)
        opening = OpenMatch(party.opened, info.match, series, info.settings, bots, info.hosts)
        return await self._parties.open(party.code).ask(opening)

    async def next_series(self, party: Party) -> str:
        """Gives a party's next series a code, so that the last one's link still shows its table."""
        for attempt in count():
            code = code_from(self._secret.derive("series", f"{party.code}/{party.opened}", attempt))
            if await kind_of(self._store, code) is None:
                await try_append(self._store, _alias(code), EMPTY, [party.code.encode()])
            if (await read_whole(self._store, _alias(code))).entries == [party.code.encode()]:
                break
        return code

    async def _begin(self, code: str, events: Iterable[Event]) -> Party:
        return await self._parties.create(code, list(map(PARTY_LOG.encode, events)))


def for_party(
    spec: MatchSpec, party: Party, series: str | None, awaited: Sequence[str]
) -> MatchSpec:
    origin = Origin("series", series) if series else spec.origin
    return spec._replace(
        origin=origin, party=party.code, hosts=party.hosts, locked=party.locked, awaited=awaited
    )


def _alias(code: str) -> str:
    return f"alias:{code}"
