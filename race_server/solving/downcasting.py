"""Finds out how a finished match is downcast for version 1: once for each match, in a worker.

That takes an audit of the whole log, which would hold up other matches' moves.
"""

from collections.abc import Callable, Sequence

from engine.race import Race
from engine.race.downcasts import downcast_level
from race_server.matches import match_log
from race_server.solving.shared_work import SharedWork
from race_server.solving.worker_process import WorkerProcess
from race_server.store import Store

_MATCHES_KEPT = 1000


class DowncastLevels:
    """The `downcast_level` of the matches that were last asked for."""

    def __init__(self, worker: WorkerProcess) -> None:
        self._worker = worker
        self._levels = SharedWork[int | None](_MATCHES_KEPT, lambda _: 1)

    async def of(self, store: Store, race: Race, gone: Callable[[], bool]) -> int | None:
        """`gone` tells whether the asker has stopped waiting."""

        async def find() -> int | None:
            pages = match_log.read_pages(store, race.table.match)
            entries = [entry async for page in pages for entry in page.entries]
            return await self._worker.run(_level, entries)

        # A code can be given out again once retention has deleted its match.
        return await self._levels.get((race.table.match, race.table.created_at), find, gone)


def _level(entries: Sequence[bytes]) -> int | None:
    """The worker's job."""
    return downcast_level([match_log.decode(entry) for entry in entries])
