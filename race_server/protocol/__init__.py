"""The wire: codecs, match codes and the shape of each request. `docs/protocol.md` describes it."""

from race_server.protocol.codecs import JSON, MSGPACK, Codec, Message
from race_server.protocol.codes import normalise_code

DEFAULT_PORT = 8420

__all__ = ["DEFAULT_PORT", "JSON", "MSGPACK", "Codec", "Message", "normalise_code"]
