"""The Lua scripts in `lua/`. Each takes its arguments as one MessagePack array."""

from collections.abc import Sequence
from hashlib import sha1
from importlib.resources import files

import msgpack

from race_server.store.redis.endpoint import Command

_sources: dict[object, str] = {}


class Script:
    """Builds the command that runs a Lua script, which is joined from the files named by `parts`.

    Redis refuses a script without `flags` outright while it is full or read-only.
    """

    def __init__(self, *parts: str, flags: str = "") -> None:
        folder = files("race_server.store.redis") / "lua"
        bodies = [(folder / f"{part}.lua").read_text("utf-8") for part in parts]
        source = "\n".join([f"#!lua flags={flags}", *bodies])
        self._digest = sha1(source.encode(), usedforsecurity=False).hexdigest()
        _sources[self._digest] = source
        # Redis's MessagePack predates the binary type, and Lua's strings are bytes anyway.
        self._pack = msgpack.Packer(use_bin_type=False, default=list).pack

    def __call__(self, keys: Sequence[str], *arguments: object) -> Command:
        packed = self._pack(arguments)
        return (b"EVALSHA", self._digest, len(keys), *keys, packed)


def with_source(command: Command) -> Command:
    """The same command for a server that may not have seen its script yet."""
    if command[0] == b"EVALSHA":
        return (b"EVAL", _sources[command[1]], *command[2:])
    return command


APPEND = Script("trimmed", "page", "notify", "append")
# For appends without entries, which take no memory.
CONFIRM = Script("trimmed", "page", "notify", "append", flags="allow-oom")
READ = Script("trimmed", "page", "read", flags="no-writes")
HEADS = Script("trimmed", "heads", flags="no-writes")
TRIM = Script("trimmed", "trim", flags="allow-oom")
REWRITE = Script("trimmed", "rewrite")
ANNOUNCE = Script("notify", "announce", flags="allow-oom")
PUT = Script("put")
PUT_EVEN_IF_FULL = Script("put", flags="allow-oom")
CLAIM = Script("claim")
REMOVE = Script("remove", flags="allow-oom")
GET = Script("get", flags="no-writes")
PROBE = Script("probe", flags="no-writes")
ROWS = Script("rows", flags="no-writes")
