"""Turns the bytes of a frame into a checked request, and finds its route."""

import gc
from collections.abc import Mapping
from typing import Annotated

import msgspec

from engine.refusal import Refusal
from engine.text import clean_text
from race_server.gateway.routes import Route
from race_server.protocol import Codec
from race_server.protocol.base import Reply, Request
from race_server.protocol.codecs import is_deeper_than
from race_server.protocol.requests import TOKEN_LENGTH, Hello

_BAD_TOKEN = f"that token is damaged: a token is text of up to {TOKEN_LENGTH} characters"


class _Envelope(msgspec.Struct):
    type: str
    id: Annotated[int, msgspec.Meta(gt=-(2**63), le=2**63 - 1)]


class BadFrame(Refusal):
    """`number` is the request's id, if that much could be read."""

    def __init__(self, message: str, number: int | None = None) -> None:
        super().__init__("bad_request", "malformed", "{detail}", detail=message)
        self.number = number


def decode_request(
    codec: Codec, data: bytes, binary: bool, deepest: int, routes: Mapping[str, Route]
) -> tuple[int, Route, Request[Reply]]:
    """Gives the request's id, its route and itself. Raises `BadFrame`."""
    if binary != codec.binary:
        raise BadFrame(f"{codec.subprotocol} takes {'binary' if codec.binary else 'text'} frames")
    # Each level takes a byte at least, so a short frame, as a move is, can't be too deep.
    if len(data) <= deepest:
        decode = msgspec.msgpack.decode if binary else msgspec.json.decode
        try:
            envelope = decode(data, type=_Envelope)
            known = routes[envelope.type]
            return envelope.id, known, decode(data, type=known.shape)
        except (ValueError, KeyError):
            pass  # The long way names what is wrong.
    # The collector would scan the containers of a long frame again and again as they are made.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return _decode_in_steps(codec, data, deepest, routes)
    finally:
        if was_collecting:
            gc.enable()


def _decode_in_steps(
    codec: Codec, data: bytes, deepest: int, routes: Mapping[str, Route]
) -> tuple[int, Route, Request[Reply]]:
    try:
        message = codec.decode(data)
    except ValueError as error:
        raise BadFrame(str(error)) from None
    number = message.get("id")
    if type(number) is not int or abs(number) >= 2**63:
        raise BadFrame("a request needs an integer id")
    if is_deeper_than(deepest, message):
        raise BadFrame(f"a frame is nested {deepest} deep at most", number)
    kind = message.get("type")
    route = routes.get(kind) if isinstance(kind, str) else None
    if route is None:
        raise BadFrame("the request's type is missing or unknown", number)
    try:
        return number, route, msgspec.convert(message, route.shape)
    except msgspec.ValidationError as error:
        if route.shape is Hello and not _is_token(message.get("token")):
            raise BadFrame(_BAD_TOKEN, number) from None
        raise BadFrame(clean_text(str(error)[:200]), number) from None


def _is_token(value: object) -> bool:
    return value is None or (isinstance(value, str) and len(value) <= TOKEN_LENGTH)
