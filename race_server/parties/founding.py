"""Founding a party, finding it, and giving it one match after another, each exactly once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count

from engine.party import Event, Party
from engine.party.commands import OpenMatch
from engine.party.events import Founded
from engine.party.table import row_id
from engine.race import Origin, Race, Settings
from engine.race.commands import Adopt
from engine.race.decide.host import require_private_ghosts
from engine.race.handicaps import was_lopsided
from race_server.club.series import read_series
from race_server.matches import specs
from race_server.matches.initial_events import Handicaps, MatchSpec
from race_server.parties import adopting, indexes
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.services import PartyServices
from race_server.protocol.codes import code_from
from race_server.runtime.codes import kind_of
from race_server.store import EMPTY
from race_server.store.raw_logs import read_whole, try_append

# Milliseconds for which other nodes leave a party alone that is about to get a match.
_HEAD_START = 10_000


async def found(
    services: PartyServices,
    key: str,
    owner: str,
    name: str,
    *,
    title: str | None = None,
    rounds: int | None = None,
    language: str = "en",
    adopts: Race | None = None,
) -> Party:
    """The party for `key`. It starts with the people, bans and lock of a match that it `adopts`."""
    mark, now = services.secret.derive("party key", key).hex()[:16], services.clock()
    party: Party | None = None
    for attempt in count():
        code = code_from(services.secret.derive("party", key, attempt))
        if await kind_of(services.store, code) is None:
            people = adopting.match_events(adopts, now) if adopts else ()
            founded = Founded(now, code, mark, owner, name, title, rounds, language)
            party = await _begin(services, code, [founded, *people])
        else:
            party = await services.parties.find_unless_lost(code)
        if party and party.founded.key == mark:
            break
    assert party is not None
    await indexes.note_founding(services.store, party, now)
    return party


async def by_code(services: PartyServices, code: str) -> Party | None:
    """The party with this code, or the one that plays the series with it."""
    if party := await services.parties.find(code):
        return party
    if alias := (await read_whole(services.store, _alias(code))).entries:
        return await services.parties.find(alias[0].decode())
    if series := await read_series(services.store, code):
        party = await _begin(services, code, await adopting.series_events(services, series))
        await indexes.note_founding(services.store, party, party.at)
        return party
    return None


async def adopt(services: PartyServices, race: Race) -> Party:
    """Give a party to a match that was made without one."""
    info = race.info
    key = f"adopt/{info.match}/{info.created_at}"
    party = await found(services, key, *adopting.owner_of(race), adopts=race)
    await services.matches.open(info.match).ask(Adopt(party.code))
    return await services.follower.settle(party.code)


async def end_of_chain(services: PartyServices, race: Race) -> Race:
    """An older match without a party names its rematch, which may name another."""
    while race.info.rematch and not race.info.party:
        if (rematch := await services.matches.find_readable(race.info.rematch)) is None:
            break
        race = rematch
    return race


async def party_of(services: PartyServices, race: Race) -> Party | None:
    """The party whose people a match is for. An attempt has none, whoever posted its deal.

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
    held = services.parties.held(code) if may_be_first else None
    party = held.state if held and held.state and not held.state.opened else None
    party = party or await by_code(services, code)
    if party and not party.opened and may_be_first:
        return await _make_current(services, party, race)
    return party


def for_party(
    spec: MatchSpec, party: Party, series: str | None, awaited: Sequence[str]
) -> MatchSpec:
    origin = Origin("series", series) if series else spec.origin
    return spec._replace(
        origin=origin, party=party.code, hosts=party.hosts, locked=party.locked, awaited=awaited
    )


async def current_match(
    services: PartyServices,
    code: str,
    asker: str,
    may_open: Callable[[Party, Race | None], None],
    public: bool | None,
) -> Race:
    """The party's unfinished match, which is a new one if the last is over.

    `may_open` gets the party and its last match before one is made, and can refuse.
    """
    while True:
        party = await services.follower.settle(code)
        last = await services.matches.find_readable(party.match) if party.match else None
        if last and not last.info.finish:
            return last
        if party.closed:
            may_open(party, last)
            await _open_next(services, party, last, asker, public)


async def _open_next(
    services: PartyServices, party: Party, last: Race | None, asker: str, public: bool | None
) -> None:
    """Make the match that follows `last`. The asker stands in if no host is there.

    A quick race's party, which has never had a host, becomes the asker's.
    """
    if last:
        # The ledger must have a series' rounds in their order.
        await services.club.recorder.record([last])
    present = {asker, *(player for player, person in party.people.items() if person.sessions)}
    host = next((host for host in party.hosts if host in present), asker)
    series = await _next_series(services, party) if party.series_is_over else party.series

    async def spec() -> MatchSpec:
        if last:
            terms = await specs.rematch(services.solver, last, host)
            teams, goals = (_lasting(party, last, x) for x in (last.info.teams, last.info.goals))
            handicaps = Handicaps(goals, last.info.evened, was_lopsided(last))
            is_same_kind = last.info.origin.kind != "practice"
            terms = terms._replace(teams=teams, handicaps=handicaps) if is_same_kind else terms
            terms = terms._replace(hints_for=last.info.hints_for)
        else:
            opened = party.current
            settings, bots = (opened.settings, opened.bots) if opened else (Settings(), ())
            terms = await specs.new_race(services.solver, host, settings, None, bots)
        if public is not None:
            terms = terms._replace(settings=terms.settings._replace(public=public))
        if terms.policy.always_private:
            require_private_ghosts(terms.settings)
        # Guests can't follow into a private match, so it does not wait for them.
        expected = (
            player
            for player in (host, *(last.info.seat_numbers if last else ()))
            if player in present
            and (terms.settings.public or party.person(player).member or player == host)
        )
        terms = for_party(terms, party, series, tuple(dict.fromkeys(expected)))
        return terms._replace(hosts=(asker,)) if party.never_had_hosts else terms

    key = f"party/{party.code}/{party.founded.at}/{party.opened}"
    race = await services.creator.create(key, spec, lambda race: race.info.party == party.code)
    await _make_current(services, party, race)


def _lasting(party: Party, last: Race, chosen: Mapping[str, int]) -> dict[str, int]:
    """The teams or goals of all who raced, and of the party's people who sat the race out."""
    if not chosen:
        return {}
    rows = {player: player for player in chosen if player in party.people}
    for who in (seat.who for seat in last.seats.values()):
        rows[who.player] = row_id(who.player, who.name, who.kind, who.script is not None)
    return {row: chosen[player] for player, row in rows.items() if player in chosen}


async def _make_current(services: PartyServices, party: Party, race: Race) -> Party:
    info = race.info
    series = info.origin.ref if info.origin.kind == "series" else None
    # The lease of an unfinished match stands in for its party's until a node has claimed that.
    if info.finish:
        lapses_at = services.clock() + _HEAD_START
        await indexes.party_leases(services.store).hold({party.code: None}, lapses_at)
    bots = specs.bot_levels(race)
    opening = OpenMatch(party.opened, info.match, series, info.settings, bots, info.hosts)
    return await services.parties.open(party.code).ask(opening)


async def _next_series(services: PartyServices, party: Party) -> str:
    """A later series has a code of its own, so that the link to the last still shows its table."""
    for attempt in count():
        code = code_from(services.secret.derive("series", f"{party.code}/{party.opened}", attempt))
        if await kind_of(services.store, code) is None:
            await try_append(services.store, _alias(code), EMPTY, [party.code.encode()])
        if (await read_whole(services.store, _alias(code))).entries == [party.code.encode()]:
            break
    return code


async def _begin(services: PartyServices, code: str, events: Iterable[Event]) -> Party:
    return await services.parties.create(code, list(map(PARTY_LOG.encode, events)))


def _alias(code: str) -> str:
    return f"alias:{code}"
