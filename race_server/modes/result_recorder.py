"""Takes the result of each match that finishes on this node to the ledger. It belongs in `club`."""

import asyncio

from race_server.club import projections
from race_server.club.ledger import Ledger
from race_server.matches.match_type import MatchAggregate, Matches, MatchLeases
from race_server.runtime.runtime import Runtime
from race_server.store import Store
from race_server.support import logger


class ResultRecorder:
    """A match keeps its lease until its result is recorded, so a crash only delays that."""

    def __init__(self, store: Store, ledger: Ledger, matches: Matches, held: MatchLeases) -> None:
        self._store = store
        self._ledger = ledger
        self._held = held
        self._wanted = asyncio.Event()
        self._recording = asyncio.Lock()
        matches.watchers.append(self._changed)

    async def run(self, runtime: Runtime) -> None:
        """Apart from the chores, since a long projection must not hold up the node's heartbeat."""
        while await self._wanted.wait():
            self._wanted.clear()
            await runtime.attempt(self.record)

    async def wake(self) -> None:
        """For matches that were taken over already finished, or whose recording failed."""
        self._wanted.set()

    async def record(self) -> None:
        async with self._recording:
            races = {x: x.state for x in self._held.leased if x.state and x.state.table.finish}
            if not races:
                return
            await projections.project(self._store, self._ledger, list(races.values()))
            await self._held.release(races)
            for match, race in races.items():
                reason, players = race.table.finish and race.table.finish.reason, len(race.seats)
                logger.info("match finished", match=match.code, reason=reason, players=players)

    def _changed(self, match: MatchAggregate) -> None:
        if match.state and match.state.table.finish and match in self._held.leased:
            self._wanted.set()
