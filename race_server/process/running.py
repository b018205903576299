"""A server as a process of its own: the event loop, signals, and what it prints."""

import asyncio
import contextlib
import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from race_server.process import listening
from race_server.process.announcing import announce
from race_server.process.config import Config
from race_server.process.serving import serve
from race_server.process.tunnel import TunnelEnd
from race_server.support import logger

Result = TypeVar("Result")

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_COLLECT_SECONDS = 0.5
_PEER_GONE = 64  # ERROR_NETNAME_DELETED


def run_loop(main: Coroutine[Any, Any, Result]) -> Result:
    if sys.platform == "win32":
        with asyncio.Runner() as runner:
            runner.get_loop().set_exception_handler(_ignore_resets)
            return runner.run(main)
    import uvloop

    return uvloop.run(main)


def _ignore_resets(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Windows' loop logs a traceback when a peer resets a connection as it opens or closes."""
    error = context.get("exception")
    if not isinstance(error, ConnectionError) and getattr(error, "winerror", 0) != _PEER_GONE:
        loop.default_exception_handler(context)


async def serve_until_stopped(
    config: Config,
    listener: socket.socket | None = None,
    wait_for_parent: Callable[[Callable[[], None]], None] | None = None,
    tunnel_end: TunnelEnd | None = None,
) -> None:
    """Serve until a signal says stop. A worker gets its parent's `listener`, and prints no URL."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop(*_: object) -> None:
        # A second Ctrl-C can come after the loop has closed.
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(stopping.set)

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    if wait_for_parent:
        wait_for_parent(stop)
    listening.allow_many_files()
    async with contextlib.AsyncExitStack() as stack:
        # A tunnel can take long to open, and a signal must not have to wait for that.
        starting = asyncio.create_task(
            stack.enter_async_context(serve(config, listener, tunnel_end))
        )
        stopped = asyncio.create_task(stopping.wait())
        stopped.add_done_callback(lambda _: starting.cancel())
        await asyncio.wait([starting])
        if starting.cancelled():
            return
        server = starting.result()
        if listener is None:
            await announce(config, server.node.store, server.url, server.lan_url, server.tunnel)
        else:
            logger.info("worker ready", pid=os.getpid())
        server.node.runtime.tasks.start(_collect_garbage())
        # While a thread computes, the loop waits this long for the GIL at each of its callbacks.
        sys.setswitchinterval(0.001)
        await stopped
        logger.info("draining", connections=server.connections)


async def _collect_garbage() -> None:
    """Keep each pass short, and full passes rare: one stops the node while it scans every object.

    What lives for long has no cycles, so it is freed without them.
    """
    gc.freeze()
    gc.set_threshold(5_000, 1, 10_000)
    # Freeing old objects offsets the count of new ones, which would pile up for one long pass.
    while True:
        await asyncio.sleep(_COLLECT_SECONDS)
        gc.collect(1)
