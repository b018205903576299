"""One websocket: turns bytes into messages and back, with the sans-I/O `websockets`."""

import asyncio
import contextlib
from collections.abc import Sequence
from functools import partial
from http import HTTPStatus
from typing import Protocol, cast

from websockets.frames import Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from race_server.protocol import JSON, MSGPACK
from race_server.support import logger, pacing
from race_server.support.limits import Limits
from race_server.transport.frames import SHORT, WHOLE_BINARY, least_size, short_message
from race_server.transport.peer_account import is_another_users
from race_server.transport.reader import Pausable, Reader
from race_server.transport.responses import DEFAULT_HEADERS
from race_server.transport.writer import Writer

# Bytes parsed in one step, so that a flood on one socket holds up no other.
_SLICE = 4096
# Up to this many bytes, as of a move, are parsed at once. More, and a handshake, wait their turn.
_LIGHT = 256
# Seconds between looks at a receiver that is busy, and for a peer to close its end.
_BUSY_WAIT = 0.01
_CLOSE_WAIT = 5
_PING = Frame(Opcode.PING, b"").serialize(mask=False)


class Receiver(Protocol):
    """Takes the messages of one socket."""

    @property
    def busy(self) -> bool:
        """Whether to stop reading for now."""

    def received(self, data: bytes, binary: bool) -> None: ...

    def closed(self) -> None: ...


class SocketOwner(Protocol):
    """Decides which sockets are let in, and is told when they come and go."""

    reader: Reader
    writer: Writer
    # For handshakes, long reads and hang-ups, of which a crowd brings thousands at once.
    backlog: pacing.Backlog
    limits: Limits

    def opened(self, socket: "Socket") -> None: ...

    def handshake(self, socket: "Socket", request: Request) -> None:
        """Call the socket's `reject`, or its `accept` and then give it a `receiver`."""

    def lost(self, socket: "Socket") -> None: ...


class _Protocol(ServerProtocol):
    def select_subprotocol(self, subprotocols: Sequence[Subprotocol]) -> Subprotocol | None:
        known = MSGPACK.subprotocol, JSON.subprotocol
        return next((each for each in subprotocols if each in known), None)


class Socket(asyncio.Protocol):
    """A websocket from its handshake on, which passes each whole message to its `receiver`.

    It stops reading while the receiver is busy, and drops a peer that does not read. Anything that
    arrives sets `heard`, for `Heartbeat`.
    """

    _transport: asyncio.Transport
    _reading: Pausable

    def __init__(self, owner: SocketOwner) -> None:
        self.receiver: Receiver | None = None
        self.codec = JSON
        self.heard = False
        self._owner = owner
        self._protocol = _Protocol(max_size=owner.limits.frame_bytes)
        self._short = min(SHORT, owner.limits.frame_bytes)
        # Bytes that the parser holds of an unfinished frame. Only at 0 can it be bypassed.
        self._unparsed = 0
        self._fragments: bytearray | None = None
        self._binary = False
        self._outbox: list[bytes] = []
        self._has_reply = False
        self._closing: asyncio.TimerHandle | None = None

    @property
    def peer(self) -> str:
        address = self._transport.get_extra_info("peername")
        return str(address[0]) if address else ""

    @property
    def port(self) -> int:
        """The server's port that the peer connected to."""
        address = self._transport.get_extra_info("sockname")
        return int(address[1]) if address else 0

    @property
    def is_another_users(self) -> bool:
        """Whether another account of this computer has made the connection."""
        return is_another_users(*map(self._transport.get_extra_info, ("peername", "sockname")))

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._reading = self._owner.reader.take_over(self._transport, self)
        self._owner.opened(self)

    def eof_received(self) -> bool:
        self._owner.backlog.add(self._close_in_reply)
        return True

    def connection_lost(self, error: Exception | None) -> None:
        self._reading.pause_reading()
        # What read for this socket holds it, which would be a cycle.
        self._reading = self._transport
        self._owner.backlog.add(self._clear_up)

    def data_received(self, data: bytes) -> None:
        self.heard = True
        size, receiver = len(data), self.receiver
        has_time = (receiver and size <= _LIGHT) or (size <= _SLICE and pacing.is_free())
        if has_time and not (receiver and receiver.busy):
            self._parse(data)
        else:
            self._reading.pause_reading()
            self._read_later(data, 0)

    def accept(self, request: Request) -> bool:
        """Answer a websocket handshake, and tell whether it succeeded."""
        self._respond(self._protocol.accept(request))
        if self._protocol.subprotocol == MSGPACK.subprotocol:
            self.codec = MSGPACK
        return self._protocol.state is State.OPEN

    def reject(self, status: HTTPStatus, reason: str) -> None:
        response = self._protocol.reject(status, f"{reason}\n")
        response.headers.update(DEFAULT_HEADERS)
        self._respond(response)

    def send(self, frame: bytes, is_reply: bool = False) -> None:
        """Queue a frame from `framed`. Sockets with a reply are written first."""
        if not self._outbox or (is_reply and not self._has_reply):
            self._has_reply = is_reply
            self._owner.writer.add(self, is_reply)
        self._outbox.append(frame)

    def flush(self) -> None:
        if self._outbox:
            data = b"".join(self._outbox)
            self._outbox.clear()
            if self._protocol.state is State.OPEN:
                self._write(data)

    def ping(self) -> None:
        self.send(_PING)

    def close(self, code: int, reason: str) -> None:
        if self._protocol.state is State.OPEN:
            self.flush()
            self._protocol.send_close(code, reason)
            self._send_protocol_data()
            self._wind_down()
        elif not self._closing:
            self.abort()

    def abort(self) -> None:
        self._transport.abort()

    def _respond(self, response: Response) -> None:
        # A request that announces a body has made the parser end the stream already.
        if not self._protocol.eof_sent:
            self._protocol.send_response(response)
            self._send_protocol_data()

    def _read_later(self, data: bytes, start: int) -> None:
        self._owner.backlog.add(partial(self._read_slice, data, start))

    def _read_slice(self, data: bytes, start: int) -> None:
        if self._transport.is_closing():
            return
        if self.receiver and self.receiver.busy:
            asyncio.get_running_loop().call_later(_BUSY_WAIT, self._read_later, data, start)
            return
        self.heard = True
        self._parse(data[start : start + _SLICE])
        if start + _SLICE < len(data):
            self._read_later(data, start + _SLICE)
        elif not self._transport.is_closing():
            self._reading.resume_reading()

    def _parse(self, data: bytes) -> None:
        between_messages = not self._unparsed and self._fragments is None
        if self.receiver and between_messages and (message := short_message(data, self._short)):
            self.receiver.received(message, data[0] == WHOLE_BINARY)
            return
        self._unparsed += len(data)
        self._protocol.receive_data(data)
        for event in self._protocol.events_received():
            if isinstance(event, Frame):
                self._unparsed -= least_size(event)
                self._take(event)
            elif isinstance(event, Request):
                self._unparsed = len(data.partition(b"\r\n\r\n")[2])
                self._owner.handshake(self, event)
                # The parser would keep them for as long as the socket is open.
                event.headers.clear()
        self._send_protocol_data()

    def _take(self, frame: Frame) -> None:
        if frame.opcode is Opcode.BINARY or frame.opcode is Opcode.TEXT:
            self._binary = frame.opcode is Opcode.BINARY
        elif frame.opcode is not Opcode.CONT:
            return
        data = frame.data
        if self._fragments is not None:
            self._fragments += data
            data = self._fragments
        elif not frame.fin:
            self._fragments = bytearray(data)
        if not frame.fin:
            return
        self._fragments = None
        if self.receiver:
            self.receiver.received(bytes(data), self._binary)

    def _send_protocol_data(self) -> None:
        """Write handshakes, pongs and close frames. Empty data stands for the stream's end."""
        for data in self._protocol.data_to_send():
            if data:
                self._write(data)
            elif not self._transport.is_closing():
                # The peer may have reset the connection; uvloop raises the second for that.
                with contextlib.suppress(OSError, RuntimeError):
                    self._transport.write_eof()
                self._wind_down()

    def _write(self, data: bytes) -> None:
        transport = self._transport
        if transport.is_closing():
            return
        if transport.get_write_buffer_size() > self._owner.limits.buffered_bytes:
            # A close frame would queue behind all that this peer is not reading.
            logger.warning("a slow reader was dropped", limit="buffered_bytes", address=self.peer)
            transport.abort()
        else:
            transport.write(data)

    def _wind_down(self) -> None:
        self._hang_up()
        if not self._closing:
            self._closing = asyncio.get_running_loop().call_later(_CLOSE_WAIT, self.abort)

    def _close_in_reply(self) -> None:
        self._hang_up()
        self._transport.close()

    def _clear_up(self) -> None:
        if self._closing:
            self._closing.cancel()
        self._protocol.receive_eof()
        # These are cycles, which would wait for one of the garbage collector's rare full passes.
        self._protocol.parser.close()
        self._protocol.parser_exc = self._protocol.handshake_exc = None
        self._outbox.clear()
        self._hang_up()
        self._owner.lost(self)

    def _hang_up(self) -> None:
        receiver, self.receiver = self.receiver, None
        if receiver:
            receiver.closed()
