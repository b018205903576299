"""What is done to a deployment. Each fault ends with everything running again."""

import asyncio
import contextlib
import time
from collections import Counter, defaultdict

from clients.sdk import SkippyError

SECONDS_TO_RECOVER = 60
# Longer than a client waits for a silent node.
LONG_PAUSE = 2.5


async def eventually(condition, timeout=SECONDS_TO_RECOVER):
    async with asyncio.timeout(timeout):
        while not condition():
            await asyncio.sleep(0.005)


class Faults:
    """`resumes` has, by fault, the seconds that each client took to be live on another node."""

    def __init__(self, deployment, tables, random):
        self.done = Counter()
        self.resumes = defaultdict(list)
        self._deployment, self._tables, self._random = deployment, tables, random
        self._waiting = []

    @property
    def kinds(self):
        kinds = [self.kill_node, self.pause_node, self.cut_clients, self.drop_replies_to_clients]
        kinds += [self.kill_everything, self.rolling_restart]
        if self._deployment.redis:
            kinds += [self.kill_redis, self.pause_redis, self.drop_replies_from_redis]
        return kinds

    async def next(self):
        """Every kind once in a random order, and then again."""
        if not self._waiting:
            self._waiting = self._random.sample(self.kinds, len(self.kinds))
        fault = self._waiting.pop()
        await fault()
        self.done[fault.__name__] += 1

    async def kill_node(self):
        node = self._busy_node()
        async with self._timing_resumes("kill_node", node):
            node.server.kill()
        await asyncio.to_thread(node.server.start)

    async def rolling_restart(self):
        for node in self._deployment.nodes:
            async with self._timing_resumes("rolling_restart", node):
                stopping = asyncio.create_task(asyncio.to_thread(node.server.stop))
            await stopping
            await asyncio.to_thread(node.server.start)

    async def pause_node(self):
        """A short pause is sat out. After a long one the node wakes to stale requests and logs."""
        node, length = self._busy_node(), self._random.choice((0.3, LONG_PAUSE))
        async with self._timing_resumes("pause_node", node, expected=length == LONG_PAUSE):
            node.server.pause()
            await asyncio.sleep(length)
            node.server.resume()

    async def cut_clients(self):
        self._busy_node().front.cut()

    async def drop_replies_to_clients(self):
        await self._lose_replies(self._busy_node().front)

    async def drop_replies_from_redis(self):
        await self._lose_replies(self._busy_node().back)

    async def kill_redis(self):
        self._deployment.redis.kill()
        await asyncio.sleep(self._random.uniform(0, 0.5))
        await asyncio.to_thread(self._deployment.redis.start)

    async def pause_redis(self):
        self._deployment.redis.pause()
        await asyncio.sleep(self._random.uniform(0.2, 4))
        self._deployment.redis.resume()

    async def kill_everything(self):
        servers = [node.server for node in self._deployment.nodes]
        for server in servers:
            server.kill()
        if self._deployment.redis:
            await asyncio.to_thread(self._deployment.redis.restart)
        await asyncio.gather(*(asyncio.to_thread(server.start) for server in servers))

    async def _lose_replies(self, proxy):
        proxy.drop_replies()
        # The node may be idle, and then there is no reply to lose.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(proxy.dropped.wait(), 1)
        await asyncio.sleep(self._random.uniform(0.1, 0.3))
        proxy.cut()

    def _matches_on(self, node):
        entered = (match for table in self._tables for match in table.entered)
        return [match for match in entered if match.live and match.client.address == node.front.url]

    def _busy_node(self):
        nodes = self._random.sample(self._deployment.nodes, len(self._deployment.nodes))
        return next((node for node in nodes if self._matches_on(node)), nodes[0])

    @contextlib.asynccontextmanager
    async def _timing_resumes(self, fault, node, expected=True):
        """Time each seat and spectator on `node` from the start of the block until it has moved."""
        started = time.monotonic()

        async def time_resume(match):
            client = match.client
            with contextlib.suppress(SkippyError):  # its match ended first
                await match.until(lambda: match.live and client.address != node.front.url)
                self.resumes[fault].append(time.monotonic() - started)

        timed = self._matches_on(node) if expected else []
        async with asyncio.timeout(SECONDS_TO_RECOVER), asyncio.TaskGroup() as group:
            for match in timed:
                group.create_task(time_resume(match))
            yield
