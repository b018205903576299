"""A message for many sockets, serialised once for each subprotocol."""

from collections.abc import Iterable

from race_server.gateway.frames import framed
from race_server.gateway.socket import Socket
from race_server.protocol import Message


def push(sockets: Iterable[Socket], message: Message, urgent: bool = False) -> None:
    frames: dict[bool, bytes] = {}
    for socket in sockets:
        codec = socket.codec
        frame = frames.get(codec.binary)
        if frame is None:
            frame = frames[codec.binary] = framed(codec, message)
        socket.send(frame, urgent)
