"""Finding a public race for a player who just wants one."""

from collections.abc import Callable
from statistics import fmean
from typing import NamedTuple

from engine.race import MatchPolicy, Origin, Race, Settings
from engine.race.waiting import PUBLIC_IDLE_WAIT
from race_server.club.careers import Career
from race_server.matches.initial_events import MatchSpec
from race_server.matches.match_log import log_name
from race_server.parties.services import PartyServices
from race_server.store import Row
from race_server.store.archive.store import is_archived

OFFER_BOT_AFTER = 15

# The latest lobby without a host, scored by its time of creation.
_LATEST = "quick"
_ORIGIN = Origin("quick")
_POLICY = MatchPolicy(starts_with=2, unseats_absent=True)
# The countdown is long enough for a third and a fourth to come.
_SETTINGS = Settings(countdown=10, grace=120, public=True)
_FIELD = 8
_CHOICES = 16
# Milliseconds of countdown that a newcomer needs.
_TIME_TO_JOIN = 3_000
_HOUR = 3_600_000


class Pairing(NamedTuple):
    match: str
    bot_level: int


async def pair(services: PartyServices, player: str, may_open: Callable[[], None]) -> Pairing:
    """The waiting players nearest in rating, or else the lobby where the next will look.

    `may_open` is called before a new lobby is made, and can refuse.
    """
    next_race = await _next_race(services, player, may_open)
    hosted = await _lobbies_open_to(services, player)
    choices = [
        race
        for race in (next_race, *hosted)
        if _has_room(services, race, player) and _waiting(race, player)
        if race is next_race or _is_lively(race, services.clock())
    ]
    players = {player, *(other for race in choices for other in _waiting(race, player))}
    careers = await (await services.club.queries.indexes()).careers(list(players))

    def distance(race: Race) -> float:
        ratings = [careers[other].rating for other in _waiting(race, player)]
        return abs(fmean(ratings) - careers[player].rating)

    chosen = min(choices, key=distance, default=next_race)
    return Pairing(chosen.table.match, _bot_level(careers[player]))


async def _lobbies_open_to(services: PartyServices, player: str) -> list[Race]:
    """Some public lobbies, without heats, locked ones, and those of parties that bar the player."""
    listed = await services.public_races.current()
    found = []
    for code in [x.match for x in listed if x.phase == "lobby" and not x.locked][:_CHOICES]:
        if race := await services.matches.find_readable(code):
            party = (
                await services.parties.find_readable(race.table.party) if race.table.party else None
            )
            if party is None or party.admission(player) != "barred":
                found.append(race)
    return found


async def _next_race(services: PartyServices, player: str, may_open: Callable[[], None]) -> Race:
    """Each lobby's code follows from the one before, so two nodes that found one agree on it."""
    latest = await services.store.rows(_LATEST, limit=1, descending=True)
    race, before = None, str(services.clock() // _HOUR)
    if latest and await is_archived(services.store, log_name(latest[0].member)):
        before = latest[0].member  # it has finished, so a new race need not wait for the archive
    elif latest:
        race = await services.matches.find_readable(latest[0].member)

    async def spec() -> MatchSpec:
        may_open()
        return MatchSpec("", await services.solver.fresh_seed(), _SETTINGS, _ORIGIN, policy=_POLICY)

    while race is None or not _has_room(services, race, player):
        key = f"quick/{race.table.match if race else before}"
        race = await services.creator.create(key, spec, lambda x: x.table.origin == _ORIGIN)
    if (code := race.table.match) not in (row.member for row in latest):
        await services.store.put(_LATEST, [Row(code, race.table.created_at)])
        await services.store.remove(_LATEST, [row.member for row in latest])
    return race


def _has_room(services: PartyServices, race: Race, player: str) -> bool:
    table = race.table
    if table.finish or table.locked or table.seed_chosen or player in table.banned:
        return False
    if table.starts_at is not None and table.starts_at < services.clock() + _TIME_TO_JOIN:
        return False
    field = (
        min(_FIELD, services.limits.players) if table.origin == _ORIGIN else services.limits.players
    )
    return len(race.seats) < field or race.seat_of(player) is not None


def _is_lively(race: Race, now: int) -> bool:
    """A hosted lobby is worth joining if someone in it is ready, or it has only just opened."""
    table = race.table
    return now < table.created_at + PUBLIC_IDLE_WAIT or not table.ready.isdisjoint(table.sessions)


def _waiting(race: Race, player: str) -> list[str]:
    """Some of the others who are there now."""
    table = race.table
    present = (other for other in table.sessions if other != player and other in table.seat_numbers)
    return list(present)[:_FIELD]


def _bot_level(career: Career) -> int:
    """Level 2 for a newcomer's 1500, and one more for each 150 points."""
    return min(5, max(1, 2 + round((career.rating - 1500) / 150)))
