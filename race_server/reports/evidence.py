"""Gathers what a reporter could see of a player. The client supplies none of it."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.party import Event, Party
from engine.party.events import Banned, Said
from engine.race import view
from engine.refusal import Refusal
from race_server.club.queries import ClubQueries
from race_server.gateway.caller import Caller
from race_server.parties import visits
from race_server.parties.party_log import PARTY_LOG
from race_server.parties.visits import Visit
from race_server.reports.report_log import Line
from race_server.store import EMPTY, Head, Store
from race_server.tournaments.tournament_type import Tournaments

_LINES_KEPT = 20
# How far back a party's log is read for lines that a host has deleted.
_RECENT_EVENTS = 500


class Evidence(NamedTuple):
    name: str
    match: str | None = None
    lines: tuple[Line, ...] = ()


async def from_profile(queries: ClubQueries, player: str) -> Evidence:
    indexes = await queries.indexes()
    if name := (await indexes.career(player)).name:
        return Evidence(name)
    raise Refusal("not_found", "unknown_player", "no such player has finished a race here")


async def from_match(
    store: Store, tournaments: Tournaments, caller: Caller, visited: Visit, player: str
) -> Evidence:
    """The visit can also be to a party, and so to its tournament."""
    race, party = visited.race, visited.party
    seen = _sight(visited, caller) if race else None
    if seen and seen.match_closed and not seen.known:
        raise seen.match_closed
    said = await _lines_by(store, party, player, caller.player) if party else []
    heard = [x for x in said if seen is None or seen.hears(x)][-_LINES_KEPT:]
    inside = seen is None or seen.inside
    name = _name_shown(visited, player, inside=inside) or (heard[-1].name if heard else "")
    if not name and inside and party:
        tournament = await tournaments.find_readable(party.code)
        name = entrant.name if tournament and (entrant := tournament.entrants.get(player)) else ""
    if not name:
        raise Refusal("not_found", "not_met", "that player has not been here")
    shown = race or visited.latest
    lines = tuple(Line(x.at, x.name, x.text) for x in heard)
    return Evidence(name, shown.info.match if shown else None, lines)


def _sight(visited: Visit, caller: Caller) -> view.Sight:
    """A member whom a host has removed can still report what they were told as a member."""
    race, party = visited.race, visited.party
    assert race is not None
    ties = visits.ties(party, caller)
    if party and party.person(caller.player).member:
        ties = ties._replace(member=True)
    return view.sight(race, caller.player, caller.clock(), ties)


def _name_shown(visited: Visit, player: str, *, inside: bool) -> str:
    """Empty for a member whom a guest can't see, or a report would tell who is in the party."""
    race, party = visited.race, visited.party
    if race and (seat := race.seat_of(player)):
        return seat.who.name
    if party is None:
        return ""
    person, is_host = party.person(player), bool(race and player in race.info.hosts)
    return person.name if inside or is_host or not person.member else ""


async def _lines_by(store: Store, party: Party, player: str, reporter: str) -> list[Said]:
    """The player's chat lines, oldest first, up to the moment when the reporter was removed."""
    recent = await _recent_events(store, party.code)
    said = {x for x in (*party.chat, *recent) if isinstance(x, Said) and x.player == player}
    if (person := party.person(reporter)).banned_by is not None:
        bans = (x.at for x in recent if isinstance(x, Banned) and x.player == reporter)
        removed_at = max(bans, default=person.seen_at)
        said = {line for line in said if line.at <= removed_at}
    order = {event: position for position, event in enumerate(recent) if isinstance(event, Said)}
    return sorted(said, key=lambda line: (line.at, order.get(line, -1)))


async def _recent_events(store: Store, code: str) -> Sequence[Event]:
    """A party's latest events: none if it has no code yet, or has a long log in the archive."""
    log = PARTY_LOG.name(code)
    (head,) = await store.heads([log])
    start, skipped = EMPTY, (head or EMPTY).length - _RECENT_EVENTS
    if skipped > 0:
        marks = await store.marks(log, skipped, skipped)
        if not marks:
            return ()
        start = Head(skipped, marks[0])
    page = await store.read(log, start, 2 * _RECENT_EVENTS)
    return [event async for event in PARTY_LOG.decode_page(page)] if page else ()
