"""The request `ping`: the server's time, and whether this node can reach the store."""

import asyncio

from race_server.gateway.caller import Caller
from race_server.gateway.routes import Respond, Routes
from race_server.protocol import replies, requests
from race_server.store import Store, StoreError

# In seconds.
_PERIOD = 0.25
_PATIENCE = 0.75


class StoreWatch:
    """`cut_off` is true while the store gives no answer. Clients then try another node.

    A full or read-only store does answer.
    """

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


routes = Routes[StoreWatch]()


@routes.handles_by_callback(requests.Ping, order="at_once", open_to_banned=True)
def ping(watch: StoreWatch, caller: Caller, _: requests.Ping, respond: Respond) -> None:
    respond(replies.Pong(caller.clock(), watch.cut_off))
