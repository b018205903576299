"""The two subprotocols. Both carry the same maps."""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgpack
import msgspec

Message = dict[str, Any]

_CONTAINERS = (dict, list)


class Codec(NamedTuple):
    """Turns frames into bytes and back. `decode` raises `ValueError` for all but one sound map."""

    subprotocol: str
    binary: bool
    encode: Callable[[msgspec.Struct | Message], bytes]
    decode: Callable[[bytes | str], Message]


def _decoder(name: str, parse: Callable[[Any], object]) -> Callable[[bytes | str], Message]:
    def decode(data: bytes | str) -> Message:
        try:
            message = parse(data)
        except (RecursionError, msgpack.StackError):
            raise ValueError("the frame is nested too deeply") from None
        except (ValueError, TypeError, OverflowError, msgspec.DecodeError):
            raise ValueError(f"the frame is not valid {name}") from None
        if type(message) is not dict:
            raise ValueError("a frame must be one map")
        return message

    return decode


JSON = Codec("skippy.v1.json", False, msgspec.json.encode, _decoder("JSON", msgspec.json.decode))
MSGPACK = Codec(
    "skippy.v1.msgpack", True, msgspec.msgpack.encode, _decoder("msgpack", msgpack.unpackb)
)


def is_deeper_than(limit: int, message: Message) -> bool:
    level: list[Any] = [message]
    for _ in range(limit):
        level = [
            child
            for parent in level
            if parent
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in _CONTAINERS
        ]
        if not level:
            return False
    return True
