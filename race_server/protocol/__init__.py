"""The one definition of what goes over the socket: the server builds it and clients read it.

A new topic is a new module with its requests, replies and pushes, which `catalogue` finds.
"""

from race_server.protocol.base import Push, Reply, Request
from race_server.protocol.codecs import JSON, MSGPACK, Codec, Message
from race_server.protocol.codes import normalise_code

DEFAULT_PORT = 8420

__all__ = [
    "DEFAULT_PORT",
    "JSON",
    "MSGPACK",
    "Codec",
    "Message",
    "Push",
    "Reply",
    "Request",
    "normalise_code",
]
