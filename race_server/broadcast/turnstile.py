"""Spreads the work for a crowd that asks at once over many turns of the loop."""

import asyncio


class Turnstile:
    """Lets tasks pass one at a time and in order, with other work done in between."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()

    async def wait(self) -> None:
        await self._lock.acquire()
        asyncio.get_running_loop().call_soon(self._lock.release)
