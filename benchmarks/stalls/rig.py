"""The nodes on one Redis, the bystander, and the receiver of webhooks that all cases share."""

import asyncio
import base64
import contextlib
import os
import re
import sys
from asyncio.subprocess import Process
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack

from benchmarks import servers
from benchmarks.stalls.stages import Theatre
from race_server.store import open_store

# A change is followed by pushes, and by background work that runs once a second. A read is not.
_AFTER_A_CHANGE_MS, _AFTER_A_READ_MS = 1200, 100
_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
_WEBHOOK_SECRET = "whsec_" + base64.b64encode(bytes(32)).decode()


class Rig:
    """The stages are built on the `warm` node. The `cold` one has yet to load their logs."""

    theatre: Theatre
    warm: servers.Server
    cold: servers.Server
    _bystander: Process

    def __init__(self, stack: AsyncExitStack) -> None:
        self.stack = stack

    async def start(self, many: Callable[[int, int], int]) -> None:
        enter = self.stack.enter_async_context
        command = sys.executable, "-m", "benchmarks.stalls.bystander"
        self._bystander = await enter(servers.process(*command, cores=servers.SERVER_CORES))
        # The node's work for others while Redis waits for a disk or a core would count as stall.
        self._redis = await enter(servers.redis("--appendfsync", "no"))
        os.sched_setaffinity(self._redis.pid, servers.SERVER_CORES)
        receiver = await asyncio.start_server(_take_webhooks, "127.0.0.1", 0)
        self.stack.callback(receiver.close)
        url = f"http://127.0.0.1:{receiver.sockets[0].getsockname()[1]}/"
        webhook = "--webhook", url, "--webhook-secret", _WEBHOOK_SECRET
        self.warm, self.cold = await asyncio.gather(
            self.node("--retention-days", "1", *webhook), self.node()
        )
        self.theatre = Theatre(self.warm.port, many)
        self.stack.callback(self.theatre.close)
        self.theatre.store = await open_store(redis=self._redis.url, allow_data_loss=True)
        self.stack.push_async_callback(self.theatre.store.close)

    async def node(self, *flags: str) -> servers.Server:
        store = "--redis", self._redis.url, "--allow-data-loss"
        node = servers.node(*store, *servers.MOVES_ONLY, *flags)
        return await self.stack.enter_async_context(node)

    async def worst_stall(
        self, node: servers.Server, work: Awaitable[object], *, only_reads: bool = False
    ) -> float:
        """In milliseconds, during the work and its aftermath."""
        await self._tell_bystander(f"{node.pid} {node.port}")
        try:
            await work
            aftermath = _AFTER_A_READ_MS if only_reads else _AFTER_A_CHANGE_MS
            await asyncio.sleep(self.theatre.many(aftermath, 0) / 1000)
        finally:
            stall = await self._tell_bystander("")
        return stall

    async def _tell_bystander(self, line: str) -> float:
        child = self._bystander
        assert child.stdin and child.stdout
        child.stdin.write(f"{line}\n".encode())
        return float(await child.stdout.readline())


async def _take_webhooks(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with contextlib.closing(writer), contextlib.suppress(EOFError, OSError):
        while length := _LENGTH.search(await reader.readuntil(b"\r\n\r\n")):
            await reader.readexactly(int(length[1]))
            writer.write(b"HTTP/1.1 204 No Content\r\n\r\n")
