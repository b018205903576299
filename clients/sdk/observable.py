"""Lets a program wait for changes, or be called after each."""

import asyncio
from collections.abc import Callable


class Changes:
    """Wakes whoever waits for a change. `raise_if_closed` raises once no change can come."""

    def __init__(self, raise_if_closed: Callable[[], None]) -> None:
        self._raise_if_closed = raise_if_closed
        self._callbacks: list[Callable[[], object]] = []
        self._change = asyncio.Event()

    def subscribe(self, callback: Callable[[], object]) -> Callable[[], None]:
        self._callbacks.append(callback)

        def stop() -> None:
            if callback in self._callbacks:
                self._callbacks.remove(callback)

        return stop

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._raise_if_closed()
            await self._change.wait()

    def notify(self) -> None:
        self._change.set()
        self._change.clear()
        for callback in list(self._callbacks):
            try:
                callback()
            except Exception as error:
                # A fault in a program's callback must not take the connection down with it.
                asyncio.get_running_loop().call_exception_handler(
                    {"message": "an on_change callback failed", "exception": error}
                )


class Observable:
    """Lets a program follow the changes of a client or a match."""

    _changes: Changes

    def on_change(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Call `callback` after each change, until the function returned is called."""
        return self._changes.subscribe(callback)

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait until `condition()` is true. Raises `SkippyError` once no change can come."""
        await self._changes.until(condition)
