"""Picks one node to do a job, such as sending webhooks or projecting the ledger."""

import asyncio
import contextlib
import math
import secrets
from collections.abc import AsyncIterator

import msgpack

from race_server.store import Row, Store, StoreError
from race_server.support.clock import Clock


class Claim:
    """One contender's claim to a job. It lapses `lasting` milliseconds after it was last taken.

    The job's row holds the contender's id, and the time at which the job is free again. A frozen
    node can wake up in the middle of a job that another has taken over, so a claim only saves
    effort: the job must be safe to repeat.
    """

    def __init__(
        self, store: Store, clock: Clock, job: str, lasting: int, index: str = "claims"
    ) -> None:
        self._store = store
        self._clock = clock
        self._job = job
        self._lasting = lasting
        self._index = index
        self._holder: bytes = msgpack.packb(secrets.token_hex(6))
        self._until = 0

    @property
    def is_held(self) -> bool:
        return self._clock() < self._until

    async def take(self, *, by_force: bool = False) -> bool:
        """Takes the job if it is free, or renews this claim. False if another contender has it."""
        now = self._clock()
        won = await self._write(now + self._lasting, up_to=math.inf if by_force else now)
        self._until = now + self._lasting if won else 0
        return won

    async def release(self, *, rest: int = 0) -> None:
        """Frees the job after `rest` milliseconds. If the store is away, the claim just lapses."""
        self._until = 0
        with contextlib.suppress(StoreError):
            await self._write(self._clock() + rest if rest else 0, up_to=-math.inf)

    @contextlib.asynccontextmanager
    async def renewed(self) -> AsyncIterator[None]:
        """Keeps the claim from lapsing while a long job runs."""

        async def keep_renewing() -> None:
            while True:
                await asyncio.sleep(self._lasting / 4000)
                with contextlib.suppress(StoreError):
                    await self.take()

        renewing = asyncio.create_task(keep_renewing())
        try:
            yield
        finally:
            renewing.cancel()

    async def _write(self, free_at: int, up_to: float) -> bool:
        row = Row(self._job, free_at, self._holder)
        return bool(await self._store.claim(self._index, [row], up_to=up_to, holder=self._holder))
