"""Decides who works the backlog off: an operator's command at once, or else one node at a time."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator

from race_server.admin.moderation.scrub import Scrub
from race_server.club.identity_rows import IdentityRows
from race_server.club.indexes import Indexes
from race_server.runtime.leases import Leases
from race_server.store import Store, StoreError
from race_server.support import logger
from race_server.support.clock import Clock

_TURN = "turn"
# In milliseconds.
_LEASE = 10_000
_LEAST_REST = 30_000
# A scrub reads the whole store, and any player can ask for one. So nodes rest this many times as
# long as the last took, and the next serves all who have asked meanwhile.
_REST_FACTOR = 9
# Seconds in which nodes that take the lease at once find out which of them has it.
_CONTEST = 0.2


def _lease(store: Store) -> Leases:
    return Leases(store, "scrubbing")


@contextlib.asynccontextmanager
async def scrubbing(store: Store, clock: Clock) -> AsyncIterator[None]:
    """Keeps nodes from beginning a scrub. It only saves work: two at once do no harm."""

    async def keep_holding() -> None:
        while True:
            await asyncio.sleep(_LEASE / 4000)
            with contextlib.suppress(StoreError):
                await _lease(store).hold({_TURN: True}, clock() + _LEASE)

    await _lease(store).hold({_TURN: True}, clock() + _LEASE)
    holding = asyncio.create_task(keep_holding())
    try:
        yield
    finally:
        holding.cancel()
    await _lease(store).release([_TURN])


class Scrubber:
    """A node's chore. It does players' own erasures, and finishes commands that were cut off."""

    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._id = secrets.token_hex(6)

    async def scrub_when_due(self) -> None:
        store, clock, lease = self._store, self._clock, _lease(self._store)
        orders = await IdentityRows(await Indexes.current(store)).backlog()
        if not orders or await lease.find(_TURN, clock()):
            return
        await lease.hold({_TURN: self._id}, clock() + _LEASE)
        await asyncio.sleep(_CONTEST)
        if await lease.find(_TURN, clock()) != self._id:
            return
        began = time.monotonic()
        try:
            async with scrubbing(store, clock):
                left = await Scrub(store, orders, lambda *_: None, gently=True).run()
        finally:
            rest = max(_LEAST_REST, round((time.monotonic() - began) * 1000 * _REST_FACTOR))
            with contextlib.suppress(StoreError):
                await lease.hold({_TURN: self._id}, clock() + rest)
        for order in orders:
            logger.info("logs scrubbed", action=order.action, subject=order.subject)
        if left.not_purged:
            logger.warning("an erased name is still on the store's disk", reason=left.not_purged)
        for log in left.unreadable_logs:
            logger.warning("a log can't be read, and was not scrubbed", log=log)
