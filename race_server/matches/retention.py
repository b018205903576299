"""Which finished matches are old enough to archive, and deleting those that are too old to keep."""

from collections.abc import Sequence

from race_server.matches.match_log import MATCH_LOG
from race_server.store import Store
from race_server.support import logger
from race_server.support.clock import Clock

# The index of finished matches that still have their logs, by when retention starts to count.
FINISHED = "finished"


async def finished_by(store: Store, codes: Sequence[str], moment: int) -> list[str]:
    """The matches whose results are recorded, and that were finished and unsealed by `moment`."""
    return [row.member for row in await store.get(FINISHED, codes) if row and row.score <= moment]


async def delete_old_matches(store: Store, clock: Clock, period: int) -> None:
    """Deletes a page of those that finished more than `period` milliseconds ago."""
    for row in await store.rows(FINISHED, up_to=clock() - period):
        await store.delete_log(MATCH_LOG.name(row.member))
        await store.remove(FINISHED, [row.member])
        logger.info("match deleted", match=row.member)
