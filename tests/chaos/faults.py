"""What is done to a deployment. Each fault ends with everything running again."""

import asyncio
import contextlib
import time
from collections import Counter, defaultdict

from clients.sdk import SkippyError
from tests.chaos.backups import BackupFaults
from tests.chaos.node import set_clock
from tests.chaos.store_faults import StoreFaults
from tests.support.wire import eventually

SECONDS_TO_RECOVER = 60
# Longer than a client waits for a silent node.
LONG_PAUSE = 2.5
# Seconds by which a clock steps.
STEPS = (-86_400, -600, 600, 86_400)


class Faults(StoreFaults, BackupFaults):
    """`resumes` has, by fault, the seconds that each client took to be live on another node."""

    def __init__(self, deployment, tables, random, only=None):
        self.done, self.latest = Counter(), None
        self.resumes = defaultdict(list)
        self._deployment, self._tables, self._random = deployment, tables, random
        self._only, self._waiting = only, []

    @property
    def kinds(self):
        kinds = [self.kill_node, self.pause_node, self.cut_clients, self.drop_replies_to_clients]
        kinds += [self.kill_everything, self.rolling_restart, self.step_clock]
        kinds += [self.restore_elsewhere]
        if self._deployment.redis:
            kinds += [getattr(self, name) for name in self._deployment.redis.faults]
        return kinds

    async def next(self):
        """Every kind once in a random order, and then again."""
        if not self._waiting:
            kinds = [x for x in self.kinds if not self._only or x.__name__ in self._only]
            self._waiting = self._random.sample(kinds, len(kinds))
        fault = self._waiting.pop()
        self.latest = fault.__name__
        await fault()
        if self._deployment.redis:
            await asyncio.to_thread(self._deployment.redis.heal)
        self.done[fault.__name__] += 1

    async def kill_node(self):
        node = self._busy_node()
        async with self._timing_resumes("kill_node", node):
            node.server.kill()
        await self._deployment.start(node.server)

    async def rolling_restart(self):
        for node in self._deployment.nodes:
            async with self._timing_resumes("rolling_restart", node):
                stopping = asyncio.create_task(asyncio.to_thread(node.server.stop))
            await stopping
            await self._deployment.start(node.server)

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
        await self._drop_replies(self._busy_node().front)

    async def step_clock(self):
        """One node's system clock is wrong for a while."""
        node = self._busy_node()
        set_clock(node.clock, self._random.choice(STEPS))
        await asyncio.sleep(self._random.uniform(1, 2.5))
        set_clock(node.clock, 0)
        # The promise needs a node to see each step, and the next fault may kill them all.
        await eventually(self._deployment.has_true_time)

    async def kill_everything(self):
        servers = [node.server for node in self._deployment.nodes]
        for server in servers:
            server.kill()
        if setup := self._deployment.redis:
            await asyncio.to_thread(setup.restart)
        await asyncio.gather(*map(self._deployment.start, servers))

    async def _drop_replies(self, proxy):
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
