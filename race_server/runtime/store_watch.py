"""Notices quickly that this node can't reach the store, so that its clients can try another."""

import asyncio

from race_server.store import Store, StoreError

# In seconds.
_PERIOD = 0.25
_PATIENCE = 0.75


class StoreWatch:
    """`cut_off` is true while the store gives no answer. A full or read-only one does answer."""

    def __init__(self, store: Store) -> None:
        self.cut_off = False
        self._store = store

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        while True:
            await asyncio.sleep(_PERIOD)
            overdue = loop.call_later(_PATIENCE, setattr, self, "cut_off", True)
            try:
                await self._store.ping()
                self.cut_off = False
            except StoreError:
                self.cut_off = True
            finally:
                overdue.cancel()
