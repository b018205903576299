"""Sends requests over the connection, and repeats them through reconnects and outages."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator, Callable, Sequence

from clients.sdk.connection import Connection, Listener
from clients.sdk.errors import Unreachable
from clients.sdk.frames import Frame, read_error, refusal, retry_delay
from clients.sdk.observable import Changes
from race_server.protocol import Push
from race_server.protocol.catalogue import request_types
from race_server.protocol.identity import Identity
from race_server.protocol.requests import Hello


class Session:
    """Repeats a request until it has an outcome, and passes news on to the `listeners`."""

    def __init__(
        self,
        addresses: Sequence[str],
        hello: Hello,
        timeout: float | None,
        clock: Callable[[], float],
    ) -> None:
        self.connection = Connection(addresses, hello, clock, self)
        self.changes = Changes(self.raise_if_closed)
        self.listeners: list[Listener] = []
        self._timeout = timeout

    @property
    def connected(self) -> bool:
        return self.connection.state == "connected"

    async def request(self, type: str, fields: Frame) -> Frame:
        """Give the reply to a request. Raises `Refused` or `Unreachable`."""
        request = {**_key_for(type), **fields, "type": type}
        async with self.within_timeout():
            while True:
                await self.changes.until(lambda: self.connected)
                if reply := await self._exchange(request):
                    if (error := read_error(reply)) is None:
                        break
                    # A late reaction would be about something else, and a report waits minutes.
                    is_final = type == "react" or error.key == "too_many_reports"
                    if (delay := retry_delay(error)) is None or is_final:
                        raise refusal(error)
                    await asyncio.sleep(delay)
        if type in ("rename", "link", "unlink", "erase"):
            self.connection.take_identity(reply["name"], reply.get("player"))
            self.changes.notify()
        return reply

    @contextlib.asynccontextmanager
    async def within_timeout(self) -> AsyncIterator[None]:
        """Raise `Unreachable` if the block outlasts the client's timeout."""
        try:
            async with asyncio.timeout(self._timeout):
                yield
        except TimeoutError:
            trouble = (
                "is too busy, or its store or archive is away" if self.connected else "is away"
            )
            raise Unreachable(f"the server at {self.connection.address} {trouble}") from None

    def raise_if_closed(self) -> None:
        if self.connection.state in ("connecting", "closed"):
            raise Unreachable("the client is not open: use it inside `async with`")

    def connection_changed(self) -> None:
        for listener in list(self.listeners):
            listener.connection_changed()
        self.changes.notify()

    def pushed(self, push: Push) -> None:
        if isinstance(push, Identity):
            self.connection.take_identity(push.name, push.player)
            self.changes.notify()
        for listener in list(self.listeners):
            listener.pushed(push)

    def _exchange(self, request: Frame) -> asyncio.Future[Frame | None]:
        answer: asyncio.Future[Frame | None] = asyncio.get_running_loop().create_future()

        def on_reply(reply: Frame | None) -> None:
            if not answer.done():
                answer.set_result(reply)

        self.connection.send(request, on_reply)
        return answer


def _key_for(type: str) -> Frame:
    """A new key for a request that takes one, or it would count twice when sent again."""
    shape = request_types().get(type)
    return {"key": secrets.token_urlsafe(12)} if shape and "key" in shape.__struct_fields__ else {}
