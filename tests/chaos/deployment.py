"""Two real nodes on one store, with a proxy that can fail on each side of each node."""

import asyncio
import contextlib
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import apsw
import msgpack

from tests.chaos.broken_server import WRITE_PATHS
from tests.chaos.checker import TIME_SLACK
from tests.chaos.faults import Faults
from tests.chaos.node import set_clock
from tests.chaos.receiver import FlakyReceiver
from tests.chaos.setups import SETUPS
from tests.support.proxy import Proxy
from tests.support.redis_server import HOST
from tests.support.server import ServerProcess

NODES = 2


class Node(NamedTuple):
    """Clients connect through `front`, and the server reaches Redis through `back`, if it can."""

    server: ServerProcess
    front: Proxy
    back: Proxy | None
    clock: Path


class Deployment:
    """`store` names one of `SETUPS`. `broken` is a write path of `broken_server`, or backups.

    With `webhooks`, the nodes post to `receiver`.
    """

    faults, archive = Faults, None

    def __init__(self, folder, store, broken=None, webhooks=True):
        self.redis = SETUPS[store] and SETUPS[store](folder / "redis")
        self.nodes = []
        self.receiver = FlakyReceiver() if webhooks else None
        self._folder, self.broken = folder, broken

    async def __aenter__(self):
        async with contextlib.AsyncExitStack() as stack:
            if self.redis:
                stack.callback(self.redis.group.kill)
                await asyncio.to_thread(self.redis.group.start)
                await asyncio.to_thread(self.redis.heal)
            if self.receiver:
                await stack.enter_async_context(self.receiver)
            for number in range(NODES):
                self.nodes.append(await self._add_node(stack, number))
            await asyncio.gather(*(self.start(node.server) for node in self.nodes))
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def start(self, server):
        """A node refuses to start during a failover, or while Redis is slow to answer.

        A supervisor then tries again.
        """
        try:
            await asyncio.to_thread(server.start)
        except RuntimeError:
            last_words = server.output.strip().rpartition("\n")[2]
            if not (self.redis and (self.redis.replicated or "did not answer" in last_words)):
                raise
            await asyncio.to_thread(self.redis.heal)
            await asyncio.to_thread(server.start)

    @property
    def store_options(self):
        """Arguments for `open_store`, past the nodes' proxies."""
        if self.redis:
            return {"redis": self.redis.url or f"redis://{HOST}:{self.redis.port}"}
        return {"data": self._folder}

    def logs(self):
        """Each log's entries by its name, read without the server's code."""
        logs = defaultdict(list)
        for name, entry in self._redis_entries() if self.redis else self._sqlite_entries():
            logs[name].append(entry)
        return dict(logs)

    @staticmethod
    def logs_of(folder):
        """A function like `logs`, for the SQLite file in another folder."""
        return Deployment(folder, "sqlite", webhooks=False).logs

    def has_true_time(self):
        """Whether the store's time was last noted from a right clock. Redis has one of its own."""
        if self.redis:
            return True
        noted = self._query(
            "SELECT value FROM index_rows WHERE name = 'clock' AND member = 'running'"
        )
        return all(abs(msgpack.unpackb(x) / 1000 - time.time()) < TIME_SLACK for (x,) in noted)

    def tracebacks(self):
        outputs = (node.server.output for node in self.nodes)
        return [
            f"a node logged:\n{x[x.index('Traceback') :][:2000]}"
            for x in outputs
            if "Traceback" in x
        ]

    async def _add_node(self, stack, number):
        back, store, clock = None, ("--data", self._folder), self._folder / f"clock-{number}"
        if self.redis:
            if not self.redis.url:
                back = await stack.enter_async_context(Proxy(self.redis.port))
            url = f"redis://{HOST}:{back.port}" if back else self.redis.url
            store = ("--redis", url)
        set_clock(clock, 0)
        flags = (*store, *self.receiver.flags) if self.receiver else store
        server = self._server(flags, {"CLOCK_FILE": str(clock)})
        stack.callback(lambda: (self._folder / f"node-{number}.log").write_text(server.output))
        stack.callback(server.kill)
        return Node(server, await stack.enter_async_context(Proxy(server.port)), back, clock)

    def _server(self, flags, env):
        if self.broken in WRITE_PATHS:
            env = {**env, "BROKEN_WRITES": self.broken}
            return ServerProcess(*flags, module="tests.chaos.broken_server", env=env)
        return ServerProcess(*flags, module="tests.chaos.node", env=env)

    def _redis_entries(self):
        for client in (primary.client for primary in self.redis.primaries()):
            for key in set(client.scan_iter("skippy:log:*", count=1000)):
                name = key.decode().removeprefix("skippy:log:").strip("{}")
                yield from ((name, entry) for entry in self._read_log(client, key))

    def _read_log(self, client, key):
        return (fields[b"e"] for _, fields in client.xrange(key))

    def _sqlite_entries(self, entry="entry"):
        return self._query(f"SELECT log, {entry} FROM entries ORDER BY log, position")

    def _query(self, sql):
        with contextlib.closing(apsw.Connection(str(self._folder / "skippy.db"))) as database:
            database.set_busy_timeout(5000)
            return database.execute(sql).fetchall()
