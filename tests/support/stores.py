"""Shorthand for tests of a store."""

import asyncio
import contextlib

from race_server.store import Append, StoreError


async def add(store, log, head, *entries):
    """The outcome of one append."""
    (outcome,) = await store.append([Append(log, head, entries)])
    return outcome


async def until_writable(store):
    async with asyncio.timeout(30):
        while True:
            with contextlib.suppress(StoreError):
                return await store.check()
            await asyncio.sleep(0.02)


async def listening(store):
    """A function that waits for the next notification, once the store has begun to listen."""
    received = asyncio.Queue()

    def next_notification():
        return asyncio.wait_for(received.get(), 30)

    store.listen(received.put_nowait)
    assert await next_notification() is None
    return next_notification
