"""Converts between frames and the protocol's structs. Reading skips unknown fields."""

import random
from difflib import get_close_matches
from typing import Any, Protocol, TypeVar

from msgspec import ValidationError, convert, to_builtins

from clients.sdk.errors import Refused, SkippyError
from race_server.protocol import MSGPACK, Push, Reply, Request
from race_server.protocol.catalogue import push_types
from race_server.protocol.replies import Error

Frame = dict[str, Any]
ReplyT = TypeVar("ReplyT", bound=Reply)
_RequestT = TypeVar("_RequestT", bound=Request[Reply])


def build(shape: type[_RequestT], words: dict[str, Any], **known: Any) -> _RequestT:
    """Make a request from a caller's keywords. Raises `Refused` for one that it does not have.

    The server can't do that: it skips unknown fields, for the sake of newer clients.
    """
    allowed = [name for name in shape.__struct_fields__ if name not in known]
    for word in words:
        if word not in allowed:
            close = get_close_matches(word, allowed, n=1)
            advice = f"did you mean {close[0]!r}?" if close else f"it takes {', '.join(allowed)}"
            raise Refused("bad_request", f"{shape.type_name()} does not take {word!r}: {advice}")
    return shape(**words, **known)


def fields_of(request: Request[Reply]) -> Frame:
    fields: Frame = to_builtins(request)
    return fields


def encoded(request: Frame) -> bytes:
    """Raises `Refused` for a number that is too large, or for text that is not valid Unicode."""
    try:
        return MSGPACK.encode(request)
    except OverflowError:
        raise Refused("bad_request", "that number is too large") from None
    except UnicodeEncodeError as error:
        raise Refused("bad_request", f"{error.object[:80]!r} is not valid Unicode text") from None


def read_reply(frame: Frame, request: Request[ReplyT]) -> ReplyT:
    reply = convert(frame, request.reply_type())
    reply.id = 0  # so that two replies which say the same are equal
    return reply


def read_error(frame: Frame) -> Error | None:
    return convert(frame, Error) if frame["type"] == "error" else None


def read_push(frame: Frame) -> Push | None:
    """The push in a frame, or None for a kind that only a newer server knows."""
    shape = push_types().get(frame["type"])
    return convert(frame, shape) if shape else None


def refusal(error: Error) -> Refused:
    return Refused(error.code, error.message, error.key, error.values)


def retry_delay(error: Error) -> float | None:
    """Seconds until the request should be sent again, or None if the refusal is final."""
    if error.code in ("rate_limited", "unavailable"):
        return (error.retry_after or 200) / 1000 * random.uniform(1, 1.5)
    return None


class Requester(Protocol):
    """The part of a `Client` that `ask` needs."""

    async def request(self, type: str, /, **fields: Any) -> Frame: ...


async def ask(client: Requester, request: Request[ReplyT]) -> ReplyT:
    """Send a request as a struct, and give its reply as one."""
    try:
        return read_reply(await ask_for_frame(client, request), request)
    except ValidationError as error:
        raise SkippyError(
            f"the server may need an upgrade: its reply can't be read ({error})"
        ) from None


async def ask_for_frame(client: Requester, request: Request[ReplyT]) -> Frame:
    """Give the reply as it came, with any fields that a newer server adds."""
    return await client.request(request.type_name(), **fields_of(request))
