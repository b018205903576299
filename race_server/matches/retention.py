"""Deletes finished matches once they are older than the operator wants to keep."""

from race_server.persistence.match_log import log_name
from race_server.store import Store
from race_server.support import logger
from race_server.support.clock import Clock

# The index of finished matches that still have their logs, by when retention starts to count.
FINISHED = "finished"


class Retention:
    """`period` is in milliseconds."""

    def __init__(self, store: Store, clock: Clock, period: int) -> None:
        self._store = store
        self._clock = clock
        self._period = period

    async def delete_expired(self) -> None:
        """A page of them at each call."""
        for row in await self._store.rows(FINISHED, up_to=self._clock() - self._period):
            await self._store.delete_log(log_name(row.member))
            await self._store.remove(FINISHED, [row.member])
            logger.info("match deleted", match=row.member)
