"""Shortcuts for the short frames of moves, replies and pushes. `websockets` does all the others.

Its general parser and serialiser would take a fifth of the time that a move costs.
"""

from msgspec import Struct
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]

from race_server.protocol import Codec, Message

# The longest payload whose length fits in a frame's second byte.
SHORT = 125
# A frame's first byte, when it holds a whole message.
WHOLE_TEXT, WHOLE_BINARY = 0x81, 0x82
_MASKED = 0x80


def framed(codec: Codec, message: Struct | Message) -> bytes:
    """A server's frames are not masked, so the same bytes serve any number of sockets."""
    data, first = codec.encode(message), WHOLE_BINARY if codec.binary else WHOLE_TEXT
    if (size := len(data)) <= SHORT:
        return b"%c%c%b" % (first, size, data)
    if size < 2**16:
        return b"%c%c%b%b" % (first, SHORT + 1, size.to_bytes(2), data)
    return Frame(Opcode.BINARY if codec.binary else Opcode.TEXT, data).serialize(mask=False)


def short_message(data: bytes, limit: int) -> bytes | None:
    """The payload, if `data` is exactly one client's frame with a whole message up to `limit`."""
    size = len(data) - 6
    if 0 < size <= limit and data[1] == _MASKED + size and WHOLE_TEXT <= data[0] <= WHOLE_BINARY:
        return apply_mask(data[6:], data[2:6])
    return None


def least_size(frame: Frame) -> int:
    """The bytes that a client's frame took, unless it wrote the length in a longer form."""
    size = len(frame.data)
    return size + (6 if size <= SHORT else 8 if size < 2**16 else 14)
