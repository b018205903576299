"""Keeps one socket open to a server, and replaces it whenever it fails."""

import asyncio
import itertools
import logging
import random
import time
from collections.abc import Callable, Sequence
from typing import Literal, Protocol

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed

from clients.sdk.dialling import why_unreachable
from clients.sdk.errors import Refused, Unreachable
from clients.sdk.frames import Frame, encoded, read_push
from clients.sdk.greeting import FAILURES, Greeted, greet
from clients.sdk.watchdog import Watchdog
from race_server.protocol import MSGPACK, Push
from race_server.protocol.replies import Welcome
from race_server.protocol.requests import Hello
from race_server.protocol.sharing import Address

ConnectionState = Literal["connecting", "connected", "reconnecting", "closed"]

# A socket that lasted this many seconds was a success, so the next is opened at once.
STEADY = 1.0
LONGEST_WAIT = 0.8
# Seconds that each address gets to answer the first connection.
FIRST_TRY = 5
# Milliseconds by which a ping must show the clock to be wrong before it is set again.
_CLOCK_TOLERANCE = 1000

logger = logging.getLogger("skippy.sdk")


class Listener(Protocol):
    """Hears of each change of the connection's state, and of each push."""

    def connection_changed(self) -> None: ...

    def pushed(self, push: Push) -> None: ...


def reconnect_delay(failures: int, addresses: int) -> float:
    """Seconds before the next try: none until all addresses are tried, then a short random time."""
    rounds, position = divmod(failures, addresses)
    if position or not rounds:
        return 0
    return min(0.1 * rounds, LONGEST_WAIT) * random.uniform(0.5, 1)


class Connection:
    """Keeps a socket open to one of `addresses`, and says `hello` on each new one.

    Replies and pushes go to plain callbacks, so that they take effect in the order sent.
    """

    def __init__(
        self, addresses: Sequence[str], hello: Hello, clock: Callable[[], float], listener: Listener
    ) -> None:
        self.addresses = addresses
        self.address = addresses[0]
        self.state: ConnectionState = "connecting"
        self._welcome: Welcome | None = None
        self._hello = hello
        self._clock = clock
        self._offset = (time.time() - clock()) * 1000
        self._listener = listener
        self._ids = itertools.count(1)
        self._awaited: dict[int, Callable[[Frame | None], None]] = {}
        self._outbox: asyncio.Queue[bytes | str] = asyncio.Queue()
        self._in_match = False
        self._task: asyncio.Task[None] | None = None

    def now(self) -> int:
        return round(self._clock() * 1000 + self._offset)

    def uptime(self) -> int:
        """Milliseconds for timing. Unlike `now`, they don't jump when the server's clock does."""
        return round(self._clock() * 1000)

    async def open(self) -> None:
        """Connect for the first time. Each address gets one try, so a wrong one is reported."""
        problems = []
        for address in self.addresses:
            try:
                socket = await self._greet(address, timeout=FIRST_TRY)
            except Refused:
                raise
            except FAILURES as error:
                problems.append(f"{address} ({why_unreachable(error)})")
            else:
                self._task = asyncio.create_task(self._keep_connected(socket))
                self._enter("connected")
                return
        raise Unreachable(f"can't reach a Skippy server at {' or '.join(problems)}")

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self._enter("closed")

    def send(self, request: Frame, on_reply: Callable[[Frame | None], None]) -> None:
        """Send while connected. `on_reply` gets the reply, or None if the socket fails first."""
        number = next(self._ids)
        self._in_match |= request["type"] in ("join", "watch")
        self._outbox.put_nowait(encoded({**request, "id": number}))
        self._awaited[number] = on_reply

    def identity(self) -> Welcome:
        """Who the server says this is. Raises `KeyError` before the first connection."""
        if self._welcome is None:
            raise KeyError("the client has not connected yet: use it inside `async with`")
        return self._welcome

    def invite_address(self) -> str:
        return (self._welcome and self._welcome.url) or self.address

    def take_identity(self, name: str, player: str | None) -> None:
        """Note a new name or a link to another player, so that the next hello agrees with it."""
        identity = self.identity()
        identity.name = self._hello.name = name
        identity.player = player or identity.player

    def _enter(self, state: ConnectionState) -> None:
        self.state = state
        unanswered, self._awaited = self._awaited, {}
        for on_reply in unanswered.values():
            on_reply(None)
        self._listener.connection_changed()

    async def _greet(self, address: str, timeout: float) -> ClientConnection:
        async with asyncio.timeout(timeout):
            return self._take(await greet(address, self._hello, self._clock))

    def _take(self, greeted: Greeted) -> ClientConnection:
        self.address, socket, self._welcome, self._offset = greeted
        self._hello.token = greeted.welcome.token
        self._outbox, self._in_match = asyncio.Queue(), False
        return socket

    async def _keep_connected(self, socket: ClientConnection) -> None:
        failures = 0
        while True:
            opened = time.monotonic()
            replacement = await self._serve(socket)
            self._enter("reconnecting")
            failures = 0 if time.monotonic() - opened > STEADY else failures + 1
            if replacement:
                socket = self._take(replacement)
            else:
                socket, failures = await self._reconnect(failures)
            self._enter("connected")

    async def _reconnect(self, failures: int) -> tuple[ClientConnection, int]:
        count = len(self.addresses)
        index = self.addresses.index(self.address)
        while True:
            await asyncio.sleep(reconnect_delay(failures, count))
            index = (index + 1) % count
            # With another node to try, a silent one gets little time at first.
            timeout = 10 if count == 1 else min(1 + failures // count, 10)
            try:
                return await self._greet(self.addresses[index], timeout), failures
            except FAILURES as error:
                logger.debug("no connection to %s: %s", self.addresses[index], error)
                failures += 1

    async def _serve(self, socket: ClientConnection) -> Greeted | None:
        """Read frames until the socket fails. Gives the next socket, if the watchdog has one."""
        watchdog = Watchdog(self._ping, self._try_another)
        search = asyncio.create_task(watchdog.replacement())
        search.add_done_callback(lambda _: None if search.cancelled() else socket.transport.abort())
        writer = asyncio.create_task(self._write(socket))
        try:
            async for data in socket:
                watchdog.heard(frame := MSGPACK.decode(data))
                self._receive(frame)
        except ConnectionClosed:
            pass
        except Exception:
            # Resuming fetches the whole state again, which mends whatever this frame left undone.
            logger.exception("could not follow a frame from %s", self.address)
        finally:
            writer.cancel()
            search.cancel()
            await socket.close()
        return search.result() if search.done() and not search.cancelled() else None

    def _ping(self) -> bool:
        sent = self._clock()

        def set_clock(pong: Frame | None) -> None:
            if pong and "now" in pong and (self._clock() - sent) * 1000 < _CLOCK_TOLERANCE:
                offset = pong["now"] - (sent + self._clock()) / 2 * 1000
                if abs(offset - self._offset) > _CLOCK_TOLERANCE:
                    self._offset = offset

        if wanted := self._in_match or bool(self._awaited):
            self.send({"type": "ping"}, set_clock)
        return wanted

    async def _try_another(self, number: int) -> Greeted:
        others = [each for each in self.addresses if each != self.address] or self.addresses
        return await greet(others[number % len(others)], self._hello, self._clock, needs_store=True)

    async def _write(self, socket: ClientConnection) -> None:
        outbox = self._outbox
        try:
            while True:
                await socket.send(await outbox.get())
        except ConnectionClosed:
            pass

    def _receive(self, frame: Frame) -> None:
        if frame["type"] not in ("ok", "error"):
            push = read_push(frame)
            if isinstance(push, Address):
                self.identity().url = push.url
            if push:
                self._listener.pushed(push)
        elif on_reply := self._awaited.pop(frame.get("id") or 0, None):
            on_reply(frame)
