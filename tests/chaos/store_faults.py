"""What is done to Redis, and to the way there. Each fault ends with the set-up whole again."""

import asyncio
import contextlib
from asyncio import to_thread

from tests.support.redis_faults import SlotMove, full
from tests.support.redis_server import wait_until

# From less than a node waits for the store, to more.
OUTAGE = (0.3, 3)


class StoreFaults:
    """The part of `Faults` that a set-up chooses from."""

    async def kill_redis(self):
        redis = await self._primary()
        redis.kill()
        await asyncio.sleep(self._random.uniform(0, 0.5))
        await to_thread(redis.start)

    async def pause_redis(self):
        """A long pause leads to a failover where one is automatic, and the old primary wakes."""
        redis = await self._primary()
        async with self._noticing_failures():
            redis.pause()
            await self._outage()
            redis.resume()

    async def fill_redis(self):
        """Finished matches must be readable meanwhile."""
        with contextlib.ExitStack() as stack:
            for redis in await to_thread(self._deployment.redis.primaries):
                stack.enter_context(full(redis))
            await asyncio.sleep(self._random.uniform(0.3, 1))
            await asyncio.gather(*(table.read_last_match() for table in self._tables))

    async def drop_replies_from_redis(self):
        await self._drop_replies(self._busy_node().back)

    async def lose_requests(self):
        with self._busy_node().back.losing("requests"):
            await self._outage()

    async def lose_replies(self):
        with self._busy_node().back.losing("replies"):
            await self._outage()

    async def partition(self):
        with self._busy_node().back.partitioned():
            await self._outage()

    async def planned_failover(self):
        """Open connections stay with the old primary."""
        setup, primary = self._deployment.redis, await self._primary()
        replica = await to_thread(wait_until, lambda: setup.replica_of(primary), "a replica")
        await to_thread(setup.hand_over, primary, replica)
        await self._promoted(replica)
        await asyncio.sleep(self._random.uniform(0, 1))

    async def crash_failover(self):
        setup, primary = self._deployment.redis, await self._primary()
        replica = await to_thread(wait_until, lambda: setup.replica_of(primary), "a replica")
        async with self._noticing_failures():
            primary.kill()
            await to_thread(setup.replace, primary, replica)
            await self._promoted(replica)
            await to_thread(primary.start)

    async def reshard(self):
        """Moves the slots of the logs in play, and of one more key, while the race goes on."""
        setup = self._deployment.redis
        keys = await to_thread((await self._primary()).client.keys, "skippy:[il]*{*")
        names = {log for table in self._tables for log in table.logs_in_play}
        names.update(key.decode() for key in self._random.sample(keys, min(1, len(keys))))
        moves = [await to_thread(SlotMove, setup.group, name) for name in names]
        for step in (SlotMove.carry, SlotMove.finish):
            await asyncio.sleep(self._random.uniform(0.1, 0.6))
            for move in moves:
                await to_thread(step, move)

    @contextlib.asynccontextmanager
    async def _noticing_failures(self):
        await to_thread(self._deployment.redis.notice_failures, quickly=True)
        yield
        await to_thread(self._deployment.redis.notice_failures, quickly=False)

    async def _primary(self):
        return self._random.choice(await to_thread(self._deployment.redis.primaries))

    async def _promoted(self, replica):
        await to_thread(wait_until, lambda: replica.client.role()[0] == b"master", "a promotion")
        for node in self._deployment.nodes:
            if node.back:
                node.back.target_port = replica.port

    async def _outage(self):
        await asyncio.sleep(self._random.uniform(*OUTAGE))
