"""Decides who scrubs the logs: an operator's command at once, or else one node at a time."""

import contextlib
import time
from collections.abc import AsyncIterator

from race_server.admin.moderation.scrub import Scrub
from race_server.club.identity_rows import IdentityRows
from race_server.club.indexes import Indexes
from race_server.runtime.claims import Claim
from race_server.store import Store
from race_server.support import logger
from race_server.support.clock import Clock

# In milliseconds.
_CLAIM_LASTS = 10_000
_LEAST_REST = 30_000
# A scrub reads the whole store, and any player can ask for one. So nodes rest this many times as
# long as the last took, and the next serves all who have asked meanwhile.
_REST_FACTOR = 9


def _new_claim(store: Store, clock: Clock) -> Claim:
    return Claim(store, clock, "turn", _CLAIM_LASTS, index="scrubbing")


@contextlib.asynccontextmanager
async def scrubbing(store: Store, clock: Clock) -> AsyncIterator[None]:
    """For an operator's command, which waits for nobody and keeps nodes from beginning a scrub."""
    claim = _new_claim(store, clock)
    await claim.take(by_force=True)
    async with claim.renewed():
        yield
    await claim.release()


async def scrub_when_due(store: Store, clock: Clock) -> None:
    """A node's chore. It does players' own erasures, and finishes commands that were cut off."""
    claim = _new_claim(store, clock)
    orders = await IdentityRows(await Indexes.current(store)).backlog()
    if not orders or not await claim.take():
        return
    began = time.monotonic()
    try:
        async with claim.renewed():
            left = await Scrub(store, orders, lambda *_: None, gently=True).run()
    finally:
        rest = max(_LEAST_REST, round((time.monotonic() - began) * 1000 * _REST_FACTOR))
        await claim.release(rest=rest)
    for order in orders:
        logger.info("logs scrubbed", action=order.action, subject=order.subject)
    if left.not_purged:
        logger.warning("an erased name is still on the store's disk", reason=left.not_purged)
    for log in left.unreadable_logs:
        logger.warning("a log can't be read, and was not scrubbed", log=log)
    for file in left.foreign_files:
        logger.warning("another store's file may hold an erased name", file=file)
