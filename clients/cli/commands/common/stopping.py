"""Lets a long command clear up after itself when it is told to stop."""

import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from clients.cli.commands.common.output import fail

Answer = TypeVar("Answer")

_BY_SIGNAL = 128


def run_stoppably(work: Coroutine[Any, Any, Answer], if_stopped: str) -> Answer:
    """As `asyncio.run`, but SIGTERM and a closed terminal cancel the work as Ctrl+C does."""
    import asyncio

    received: list[int] = []

    async def run() -> Answer:
        task = asyncio.ensure_future(work)

        def stop(number: int) -> None:
            received.append(number)
            task.cancel()

        # Windows has no such signals, and only the main thread can take them.
        with suppress(AttributeError, NotImplementedError, RuntimeError):
            for number in signal.SIGTERM, signal.SIGHUP:
                if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                    asyncio.get_running_loop().add_signal_handler(number, stop, number)
        return await task

    try:
        return asyncio.run(run())
    except (asyncio.CancelledError, KeyboardInterrupt):
        fail(if_stopped, _BY_SIGNAL + (received[0] if received else signal.SIGINT))
