"""A bare websocket client. A full one costs more than the servers do, and could saturate none."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from itertools import islice
from typing import Self, TypeVar, cast

from websockets.frames import Frame, Opcode

HOST = "127.0.0.1"
_HANDSHAKE = (
    "GET {} HTTP/1.1\r\nHost: {}:{}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\nSec-WebSocket-Version: 13\r\n{}\r\n"
)
_LENGTH_BYTES = {126: 2, 127: 8}
_AT_ONCE = 100

Item = TypeVar("Item")
Result = TypeVar("Result")


class Wire(asyncio.Protocol):
    """`failure` says what went wrong first, for whoever measures to raise."""

    _transport: asyncio.Transport | None = None

    def __init__(self) -> None:
        self.bytes_received = 0
        self.failure: str | None = None
        self._unread = b""
        self._opened: asyncio.Future[bytes] = asyncio.get_running_loop().create_future()

    async def connect(self, port: int, path: str, subprotocol: str = "", headers: str = "") -> Self:
        await asyncio.get_running_loop().create_connection(lambda: self, HOST, port)
        assert self._transport
        offer = f"Sec-WebSocket-Protocol: {subprotocol}\r\n" if subprotocol else ""
        self._transport.write(_HANDSHAKE.format(path, HOST, port, offer + headers).encode())
        if not (response := await self._opened).startswith(b"HTTP/1.1 101"):
            raise ConnectionError(f"the server refused a websocket: {response[:200]!r}")
        return self

    def received(self, message: bytes) -> None:
        raise NotImplementedError

    def send(self, message: bytes, opcode: Opcode = Opcode.BINARY) -> None:
        if self._transport and not self._transport.is_closing():
            self._transport.write(Frame(opcode, message).serialize(mask=True))

    def close(self) -> None:
        if self._transport:
            self._transport.abort()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, error: Exception | None) -> None:
        self.failure = self.failure or "the connection was lost"
        if not self._opened.done():
            self._opened.set_result(self._unread)

    def data_received(self, data: bytes) -> None:
        self.bytes_received += len(data)
        data = self._unread + data
        if not self._opened.done():
            response, complete, rest = data.partition(b"\r\n\r\n")
            if not complete:
                self._unread = data
                return
            self._opened.set_result(response)
            data = rest
        self._unread = data[self._take_frames(data) :]

    def _take_frames(self, data: bytes) -> int:
        """Gives the number of bytes used. No server here fragments a message."""
        at = 0
        while at + 2 <= len(data):
            start, length = at + 2, data[at + 1]
            if extra := _LENGTH_BYTES.get(length):
                start, length = start + extra, int.from_bytes(data[start : start + extra])
            if start + length > len(data):
                break
            opcode, at = data[at] & 0xF, start + length
            if opcode <= Opcode.BINARY:
                self.received(data[start:at])
            elif opcode == Opcode.PING:
                self.send(data[start:at], Opcode.PONG)
        return at


async def for_each(
    items: Iterable[Item], work: Callable[[Item], Awaitable[Result]]
) -> list[Result]:
    """A batch at a time, so that no listening socket's queue overflows."""
    results: list[Result] = []
    waiting = iter(items)
    while batch := list(islice(waiting, _AT_ONCE)):
        results += await asyncio.gather(*map(work, batch))
    return results


async def until(condition: Callable[[], object], seconds: float = 60) -> None:
    async with asyncio.timeout(seconds):
        while not condition():  # noqa: ASYNC110 - an event would cost each message a call
            await asyncio.sleep(0.01)
