"""Adding to the ledger, each entry once, from any node and through any crash."""

import asyncio
from collections.abc import Sequence
from typing import Any

from race_server.club import entries
from race_server.club.entries import Entry
from race_server.club.indexes import CURSOR, Indexes, head_of, value_of
from race_server.club.projecting import catch_up
from race_server.persistence.small_logs import try_append
from race_server.store import Store
from race_server.support import logger


class Ledger:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._turn = asyncio.Lock()

    async def add(self, wanted: Sequence[Entry]) -> list[Any]:
        """Gives what came of each entry, or of the earlier one with its mark, once projected."""
        marks = [entry.mark for entry in wanted]
        async with self._turn:
            while True:
                indexes = await self._caught_up()
                # One read gives the marks and the head that they are as of, so the append
                # succeeds only if nobody has added the same entries since.
                cursor, *found = await self._store.get(indexes.state, [CURSOR, *marks])
                if await Indexes.current(self._store) != indexes:
                    # A rebuild may have deleted some of those marks.
                    continue
                new = {
                    entry.mark: entries.encode(entry)
                    for entry, mark in zip(wanted, found, strict=True)
                    if mark is None
                }
                if not new:
                    return [value_of(mark) for mark in found if mark]
                await try_append(self._store, entries.LEDGER, head_of(cursor), list(new.values()))

    async def _caught_up(self) -> Indexes:
        indexes = await Indexes.current(self._store)
        while not await catch_up(indexes):
            logger.warning("the ledger lost its tail: run skippy rebuild to count those matches")
            indexes = indexes.following()
            await indexes.make_current()
        return indexes
