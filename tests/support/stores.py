"""Shorthand for tests of a store."""

import asyncio
import contextlib
from unittest import mock

from race_server.store import Append, Conflict, StoreError
from tests.support.wire import eventually


async def add(store, log, head, *entries):
    """The outcome of one append."""
    (outcome,) = await store.append([Append(log, head, entries)])
    return outcome


async def add_at_end(store, log, *entries):
    """Appends beside a node that may be writing to the log too. Gives the new head."""

    async def attempt():
        outcome = await add(store, log, *await store.heads([log]), *entries)
        return not isinstance(outcome, Conflict) and outcome

    return await eventually(attempt)


def brief_replica_wait():
    """For a block in which a replica is missing, so that no wait for it can succeed."""
    return mock.patch("race_server.store.redis.durability._REPLICA_WAIT_MS", 100)


async def until_writable(store):
    async with asyncio.timeout(60):
        while True:
            with contextlib.suppress(StoreError), brief_replica_wait():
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


@contextlib.contextmanager
def without_replicas(node, aggregate):
    """Gives a wait for the node to have asked the store in vain, or to have gone on regardless."""
    append, refused = node.store.append, []

    async def unconfirmed(appends):
        outcomes = zip(appends, await append(appends), strict=True)
        refused.extend(x for x in appends if x.log == aggregate.log and not x.entries)
        return [StoreError("no replica") if x.log == aggregate.log else y for x, y in outcomes]

    async def asked_in_vain(went_on):
        before = len(refused)
        await eventually(lambda: len(refused) > before + 1 or went_on())

    node.store.append = unconfirmed
    yield asked_in_vain
    node.store.append = append
