"""The daily deal: its seed, a player's attempts, and races on the days that are over."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from engine.race import Origin, Race, Settings
from engine.race.settings import day_ends_at
from engine.race.view import daily_opens_at, daily_seal
from engine.refusal import Refusal
from race_server.club.days import begins_at, date_of, day_of
from race_server.club.indexes import value_of
from race_server.club.listing import Listing
from race_server.club.queries import ClubQueries
from race_server.club.result_recorder import ResultRecorder
from race_server.matches.attempts import SealedDeal
from race_server.matches.creator import MatchCreator
from race_server.matches.initial_events import MatchSpec, ghosts_of
from race_server.matches.match_type import Matches
from race_server.matches.specs import against_ghosts
from race_server.runtime.expiring_index import ExpiringIndex
from race_server.runtime.server_log import Secret
from race_server.solving.solver import Solver
from race_server.store import EMPTY, Store
from race_server.store.raw_logs import read_whole, try_append
from race_server.support.clock import Clock
from race_server.support.limits import Limits

_GHOSTS = 4


@dataclass
class DailyDeals:
    _store: Store
    _secret: Secret
    _clock: Clock
    _limits: Limits
    _solver: Solver
    _matches: Matches
    _creator: MatchCreator
    _recorder: ResultRecorder
    _queries: ClubQueries

    async def attempt(self, player: str, countdown: float, key: str) -> Race:
        """A repeated request gets the attempt that it got before, even once that has ended."""
        keys, now, member = (
            ExpiringIndex(self._store, "daily-keys"),
            self._clock(),
            f"{player}/{key}",
        )
        if (code := await keys.find(member, now)) and (
            race := await self._matches.find_readable(code)
        ):
            return race
        race = await self._open_attempt(player, countdown)
        await keys.remove_lapsed(now)
        await keys.put({member: race.info.match}, day_ends_at(now))
        return race

    async def counting_attempt(self, player: str, day: int) -> str | None:
        """The code of the player's first attempt at a day's deal, if it has begun and not ended."""
        race = await _deal(day).first_attempt(self._creator, player)
        return race.info.match if race and race.info.phase in ("countdown", "racing") else None

    async def past_day(
        self, day: int, host: str, settings: Settings, bots: Sequence[int]
    ) -> MatchSpec:
        if sealed := daily_seal(begins_at(day), self._clock()):
            raise sealed
        seed = await self.stored_seed(day)
        if seed is None:
            raise Refusal(
                "not_found",
                "daily_not_played",
                "nobody played the daily deal of {day}",
                day=date_of(day),
            )
        indexes = await self._queries.indexes()
        best = await (await Listing.of(indexes, indexes.daily(day))).rows(limit=_GHOSTS)
        # Retention may have deleted some of them.
        codes = (value_of(row)["match"] for row in best)
        races = [race for code in codes if (race := await self._matches.find_readable(code))]
        ghosts = [ghost for race in races for ghost in ghosts_of(race, 1)]
        room_left = max(0, self._limits.scripted_players - len(bots))
        source = races[0].info.match if races else None
        return against_ghosts(
            MatchSpec(host, seed, settings, bots=bots), source, ghosts[:room_left]
        )

    async def stored_seed(self, day: int) -> str | None:
        entries = (await read_whole(self._store, _log_name(day))).entries
        return entries[0].decode() if entries else None

    async def _open_attempt(self, player: str, countdown: float) -> Race:
        """The player's unfinished attempt at today's deal, or else a new one.

        An attempt exists only once the one before it is in the ledger. So nobody can scout
        the deal in one attempt and have another count.
        """
        now = self._clock()
        day = day_of(now)

        async def terms() -> MatchSpec:
            seed = await self._todays_seed(day)
            return MatchSpec(player, seed, Settings(countdown, undo="safe"), at=now)

        # Only a place to start looking: the projector may be behind.
        first = (await (await self._queries.indexes()).career(player)).attempts_on(day)
        async for _, race in _deal(day).attempts(self._creator, player, first, terms):
            if not race.info.finish:
                return race
            await self._recorder.record([race])
            if day_of(self._clock()) != day:
                break
        return await self._open_attempt(player, countdown)

    async def _todays_seed(self, day: int) -> str:
        """The seed is stored, since another version's solver might pick another candidate."""
        while (seed := await self.stored_seed(day)) is None:
            candidates = (
                self._secret.derive("daily", day, number).hex()[:32] for number in count()
            )
            winnable = await self._solver.first_winnable(candidates)
            await try_append(self._store, _log_name(day), EMPTY, [winnable.encode()])
        return seed


def _deal(day: int) -> SealedDeal:
    origin, opens_at = Origin("daily", date_of(day)), daily_opens_at(begins_at(day))
    return SealedDeal(f"daily/{day}", origin, begins_at(day + 1), opens_at)


def _log_name(day: int) -> str:
    return f"daily:{date_of(day)}"
