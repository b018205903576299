"""A server as a process of its own: the event loop, signals, and what it prints."""

import asyncio
import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from race_server.process import listening
from race_server.process.config import Config
from race_server.process.serving import serve
from race_server.store import Store
from race_server.support import logger

Result = TypeVar("Result")

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run_loop(main: Coroutine[Any, Any, Result]) -> Result:
    if sys.platform == "win32":
        return asyncio.run(main)
    import uvloop

    return uvloop.run(main)


async def serve_until_stopped(
    config: Config,
    listener: socket.socket | None = None,
    wait_for_parent: Callable[[Callable[[], None]], None] | None = None,
) -> None:
    """Serve until a signal says stop. A worker gets its parent's `listener`, and prints no URL."""
    loop, stopping = asyncio.get_running_loop(), asyncio.Event()

    def stop(*_: object) -> None:
        loop.call_soon_threadsafe(stopping.set)

    for number in STOP_SIGNALS:
        signal.signal(number, stop)
    if wait_for_parent:
        wait_for_parent(stop)
    listening.allow_many_files()
    async with serve(config, listener) as server:
        if listener is None:
            await announce(config, server.node.store, server.url, server.lan_url)
        else:
            logger.info("worker ready", pid=os.getpid())
        _tune_garbage_collector()
        await stopping.wait()
        logger.info("draining", connections=server.connections)


async def announce(config: Config, store: Store, url: str, lan_url: str | None) -> None:
    lines = [f"Skippy Race is at {url}"]
    if friends := config.public_url or lan_url:
        lines.append(f"Friends can join at {friends}")
    elif url.startswith(("http://127.", "http://[::1]")):
        lines.append("Only this computer can reach it: --host 0.0.0.0 lets your network in.")
    print(*lines, f"Store: {store.description}", sep="\n", flush=True)
    for risk in await store.warnings():
        logger.warning("the store can lose data", reason=risk)


def _tune_garbage_collector() -> None:
    """Collect seldom: matches are many small objects without cycles, so scans find nothing."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
