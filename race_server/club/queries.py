"""The way in for everything that reads the club. Nothing here writes."""

import asyncio
import contextlib

from race_server.club.entries import Entry, Result
from race_server.club.indexes import Indexes, is_void, value_of
from race_server.club.ledger import LEDGER
from race_server.club.projector import ClubProjector
from race_server.club.ratings import is_rated, why_unrated
from race_server.club.result_recorder import ResultRecorder
from race_server.protocol import club_replies as replies
from race_server.protocol.state import Sentence
from race_server.runtime.follower import Follower
from race_server.runtime.sources import depend_on
from race_server.store import Row, Store

# How long a query waits for the background work before it serves what there is.
WAIT_SECONDS = 2.0
_RETRY_SECONDS = 0.05


class ClubQueries:
    """Gives queries the club's indexes, after a short wait for them to be up to date."""

    def __init__(
        self,
        store: Store,
        recorder: ResultRecorder,
        projector: ClubProjector,
        projecting: Follower[str],
    ) -> None:
        self._store = store
        self._recorder = recorder
        self._projector = projector
        self._projecting = projecting

    async def indexes(self) -> Indexes:
        """Unless the wait runs out, they hold the whole ledger and every match finished here."""
        depend_on(LEDGER)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                await self._recorder.wait_until_recorded()
                indexes = await Indexes.current(self._store)
                if await self._is_complete(indexes):
                    return indexes
                self._projecting.wake(LEDGER)
                await self._projecting.catch_up(seconds=None)
        return await Indexes.current(self._store)

    async def has_chosen_name(self, player: str, name: str) -> bool:
        """Whether this is certainly the player's latest rename."""
        indexes = await self.indexes()
        career = await indexes.career(player)
        return career.renamed and career.name == name and await self._is_complete(indexes)

    async def outcome(self, entry: Entry) -> Row | None:
        """What the projector made of the entry with this key, which another node may be adding.

        None if the wait runs out.
        """
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(WAIT_SECONDS):
                while True:
                    indexes = await self.indexes()
                    (found,) = await self._store.get(indexes.state, [entry.key])
                    if found or self._projector.blocked:
                        return found
                    await asyncio.sleep(_RETRY_SECONDS)
        return None

    async def rating_changes(self, result: Result, asker: str) -> replies.Result:
        """What a race did to the ratings. They are null until its result is projected."""
        found = await self.outcome(result)
        ratings = (value_of(found) if found else None) or {}
        players = [
            replies.RatingChange(x.player, x.too_fast, *ratings.get(x.player, (None, None, True)))
            for x in result.placings
            if not x.scripted
        ]
        note = why_unrated(result, asker) if result.ranked else None
        return replies.Result(
            rated=is_rated(result) and not is_void(found),
            players=players,
            note=Sentence.of(note) if note else None,
        )

    async def _is_complete(self, indexes: Indexes) -> bool:
        return await self._store.heads([LEDGER]) == [await indexes.cursor()]
