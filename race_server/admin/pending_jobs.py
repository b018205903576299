"""Work on the whole store that one node does beside the races: an upgrade, or a rebuild."""

from contextlib import suppress

from engine.refusal import Refusal
from race_server.admin.rebuilding import rebuild, rebuild_club
from race_server.club.series import SERIES_LOGS
from race_server.parties.founding import Founder
from race_server.runtime.claims import Claim
from race_server.runtime.server_log import DATA_FORMAT, UPGRADE
from race_server.store import Store
from race_server.store.base import PENDING_JOBS, REBUILD
from race_server.support import logger
from race_server.support.clock import Clock

# Milliseconds until a job that failed, or whose node died, is begun again. Two nodes at one job do
# no harm, so the claim is not renewed.
_CLAIM_LASTS = 600_000


async def do_pending_jobs(store: Store, clock: Clock, founder: Founder) -> None:
    for job in (row.member for row in await store.rows(PENDING_JOBS)):
        claim = Claim(store, clock, job, _CLAIM_LASTS, PENDING_JOBS)
        if job in (UPGRADE, REBUILD) and await claim.take():
            if job == UPGRADE:
                await _upgrade(store, founder)
            else:
                await rebuild(store, lambda *_: None)
                logger.info("indexes rebuilt")
            await store.remove(PENDING_JOBS, [job])


async def _upgrade(store: Store, founder: Founder) -> None:
    # Older rows lack pace, bans, trends and challenges, and list provisional ratings.
    await rebuild_club(store, lambda _: None, gently=True)
    for name in [name async for name in store.log_names(SERIES_LOGS)]:
        with suppress(Refusal):  # a damaged series says so to whoever opens it
            await founder.by_code(name.removeprefix(SERIES_LOGS))
    logger.info("data upgraded", format=DATA_FORMAT)
