"""Quick races: everyone who asks is sent to one ranked lobby without a host, until it starts."""

from collections.abc import Callable
from functools import partial

from engine.race import MatchPolicy, Origin, Race, Settings
from race_server.matches.initial_events import MatchSpec
from race_server.matches.match_log import MATCH_LOG
from race_server.parties.services import PartyServices
from race_server.store import Row
from race_server.store.archive.store import is_archived

OFFER_BOT_AFTER = 15

# The latest lobby, scored by its time of creation.
_LATEST = "quick"
_ORIGIN = Origin("quick")
_POLICY = MatchPolicy(starts_with=2, unseats_absent=True)
# The countdown is long enough for a third and a fourth to come.
_SETTINGS = Settings(countdown=10, grace=120, public=True).changed({"ranked": True})
_FIELD = 8
# Milliseconds of countdown that a newcomer needs.
_TIME_TO_JOIN = 3_000
_HOUR = 3_600_000


async def next_race(services: PartyServices, player: str, may_open: Callable[[], None]) -> Race:
    """The lobby to join. `may_open` is called before a new one is made, and can refuse.

    Each lobby's code follows from the one before, so two nodes that make one agree on it.
    """
    latest = await services.store.rows(_LATEST, limit=1, descending=True)
    race, before = None, str(services.clock() // _HOUR)
    if latest and await is_archived(services.store, MATCH_LOG.name(latest[0].member)):
        before = latest[0].member  # it has finished, so a new race need not wait for the archive
    elif latest:
        race = await services.matches.find_readable(latest[0].member)

    async def spec(key: str) -> MatchSpec:
        may_open()
        seed, party = (
            await services.solver.fresh_seed(),
            await services.founder.found(key, "", ""),
        )
        return MatchSpec("", seed, _SETTINGS, _ORIGIN, policy=_POLICY, party=party.code)

    while race is None or not _has_room(services, race, player):
        key = f"quick/{race.info.match if race else before}"
        race = await services.creator.create(
            key, partial(spec, key), lambda x: x.info.origin == _ORIGIN
        )
    if (code := race.info.match) not in (row.member for row in latest):
        await services.founder.party_of(race)
        await services.store.put(_LATEST, [Row(code, race.info.created_at)])
        await services.store.remove(_LATEST, [row.member for row in latest])
    return race


def _has_room(services: PartyServices, race: Race, player: str) -> bool:
    info = race.info
    # A lobby that an older version left open is not ranked.
    if info.finish or not info.settings.ranked or player in info.banned:
        return False
    if info.starts_at is not None and info.starts_at < services.clock() + _TIME_TO_JOIN:
        return False
    field = min(_FIELD, services.limits.players)
    return len(race.seats) < field or race.seat_of(player) is not None
