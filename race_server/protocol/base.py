"""The four kinds of frame: a request, its reply, a push, and (in `replies`) an error.

A struct's docstring and its fields' descriptions go into the JSON Schema and `docs/reference`. The
docstring of a request has a paragraph that begins "Sent by", and that of a push one that begins
"Sent to". A field that is `UNSET` is left out of the frame.
"""

import re
from functools import cache
from typing import Any, Generic, TypeVar, get_args

from msgspec import Meta, Struct


def about(text: str) -> Meta:
    """Describe a field, inside `Annotated`."""
    return Meta(description=text)


def one_of(literal: Any) -> Meta:
    """List a text field's known values. A reader takes others too: a newer server may add some."""
    return Meta(extra_json_schema={"enum": list(get_args(literal))})


@cache
def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Reply(Struct, tag="ok", kw_only=True):
    """The answer to a request that succeeded. `id` is the request's."""

    id: int = 0


class Push(Struct, tag=_snake_case, frozen=True):
    """News that the server sends unasked. Its `type` is its class's name in snake case."""


ReplyT_co = TypeVar("ReplyT_co", bound=Reply, covariant=True)


class Request(Struct, Generic[ReplyT_co], kw_only=True, omit_defaults=True):
    """What a client can ask. `class Ping(Request[Pong])` has the type `ping`, and gets a `Pong`."""

    @classmethod
    def type_name(cls) -> str:
        return _snake_case(cls.__name__)

    @classmethod
    def reply_type(cls) -> type[ReplyT_co]:
        """The reply that it gets. Raises `TypeError` for a class that only lends its fields."""
        return _reply_of(cls)

    def named_code(self) -> str | None:
        """The match, party or tournament that it is about, as the client wrote it."""
        codes = (getattr(self, field, None) for field in ("match", "party", "tournament"))
        return next((code for code in codes if isinstance(code, str)), None)


@cache
def _reply_of(request: type) -> type[Any]:
    for base in vars(request).get("__orig_bases__", ()):
        for reply in get_args(base):
            if isinstance(reply, type):
                return reply
    raise TypeError(f"{request.__name__} names no reply")
