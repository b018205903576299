"""The daily deal: its seed, a player's attempts, and races on the days that are over."""

from collections.abc import Sequence
from itertools import count

from engine.race import Origin, Race, Settings
from engine.race.settings import day_ends_at
from engine.race.view import daily_opens_at, daily_seal
from engine.refusal import Refusal
from race_server.club.days import begins_at, date_of, day_of
from race_server.club.indexes import value_of
from race_server.club.listing import Listing
from race_server.club.services import ClubServices
from race_server.matches.attempts import SealedDeal
from race_server.matches.initial_events import MatchSpec, ghosts_of
from race_server.matches.specs import GHOST_POLICY
from race_server.runtime.leases import Leases
from race_server.store import EMPTY
from race_server.store.raw_logs import read_whole, try_append

_GHOSTS = 4


async def attempt(services: ClubServices, player: str, countdown: float, key: str) -> Race:
    """A request that is repeated gets the attempt that it got before, even once that has ended."""
    keys, now, member = Leases(services.store, "daily-keys"), services.clock(), f"{player}/{key}"
    if (code := await keys.find(member, now)) and (
        race := await services.matches.find_readable(code)
    ):
        return race
    race = await _open_attempt(services, player, countdown)
    await keys.release(await keys.lapsed(now))
    await keys.hold({member: race.info.match}, day_ends_at(now))
    return race


async def _open_attempt(services: ClubServices, player: str, countdown: float) -> Race:
    """The player's unfinished attempt at today's deal, or else a new one.

    An attempt exists only once the one before it is in the ledger. So nobody can scout the deal in
    one attempt and have another count.
    """
    now = services.clock()
    day = day_of(now)

    async def terms() -> MatchSpec:
        seed = await _todays_seed(services, day)
        return MatchSpec(player, seed, Settings(countdown, undo="safe"), at=now)

    # Only a place to start looking: the projector may be behind.
    first = (await (await services.queries.indexes()).career(player)).attempts_on(day)
    async for _, race in _deal(day).attempts(services.creator, player, first, terms):
        if not race.info.finish:
            return race
        await services.recorder.record([race])
        if day_of(services.clock()) != day:
            break
    return await _open_attempt(services, player, countdown)


async def counting_attempt(services: ClubServices, player: str, day: int) -> str | None:
    """The code of the player's first attempt at a day's deal, if it has begun and not ended."""
    race = await _deal(day).first_attempt(services.creator, player)
    return race.info.match if race and race.info.phase in ("countdown", "racing") else None


def _deal(day: int) -> SealedDeal:
    origin, opens_at = Origin("daily", date_of(day)), daily_opens_at(begins_at(day))
    return SealedDeal(f"daily/{day}", origin, begins_at(day + 1), opens_at)


async def past_day(
    services: ClubServices, day: int, host: str, settings: Settings, bots: Sequence[int]
) -> MatchSpec:
    if sealed := daily_seal(begins_at(day), services.clock()):
        raise sealed
    seed = await stored_seed(services, day)
    if seed is None:
        raise Refusal(
            "not_found",
            "daily_not_played",
            "nobody played the daily deal of {day}",
            day=date_of(day),
        )
    indexes = await services.queries.indexes()
    best = await (await Listing.of(indexes, indexes.daily(day))).rows(limit=_GHOSTS)
    # Retention may have deleted some of them.
    codes = (value_of(row)["match"] for row in best)
    races = [race for code in codes if (race := await services.matches.find_readable(code))]
    ghosts = [ghost for race in races for ghost in ghosts_of(race, 1)]
    origin = Origin("ghost", races[0].info.match if races else None)
    room_left = max(0, services.limits.scripted_players - len(bots))
    return MatchSpec(
        host, seed, settings, origin, True, True, bots, ghosts[:room_left], policy=GHOST_POLICY
    )


async def stored_seed(services: ClubServices, day: int) -> str | None:
    entries = (await read_whole(services.store, _log_name(day))).entries
    return entries[0].decode() if entries else None


async def _todays_seed(services: ClubServices, day: int) -> str:
    """It is stored, since another version's solver might pass over a different candidate."""
    while (seed := await stored_seed(services, day)) is None:
        candidates = (services.secret.derive("daily", day, number).hex()[:32] for number in count())
        winnable = await services.solver.first_winnable(candidates)
        await try_append(services.store, _log_name(day), EMPTY, [winnable.encode()])
    return seed


def _log_name(day: int) -> str:
    return f"daily:{date_of(day)}"
