"""The names of keys. Braces make a hash tag, which keeps related keys in one slot of a cluster.

Each key and channel starts with the prefix and a colon, as in `skippy:log:{match:P3KJGK}`.

| Key | Type | Holds |
|---|---|---|
| `log:{NAME}` | stream | A log. An item's id is `POSITION-MARK`, and its field `e` is the entry. |
| `turn:{NAME}` | list, expires | The servers that wait to append to that log. |
| `draft:{NAME}` | stream, expires | The rewritten copy that is to take a log's place. |
| `drafter:{NAME}` | string, expires | Who is making that copy. |
| `index:{NAME}` | sorted set | The members of an index, in order. |
| `values:{NAME}` | hash | Their values. |
| `format` | string | The version of this layout, 1. |
| `check:N` | string, expires | The health check's write, one on each primary. |
| `hints:{NAME}` | sharded channel | The id of each server that appends to that log. |
| `hints` | channel | For all logs: a server's id, and then the logs that it appended to. |
"""

import re
from collections.abc import Sequence

from race_server.store.base import StoreError


class Keys:
    def __init__(self, prefix: str) -> None:
        if not re.fullmatch(r"[\w:.-]+", prefix, re.ASCII):
            raise StoreError("a Redis key prefix is made of ASCII letters, digits and _ : . -")
        self._prefix = prefix
        self.format = f"{prefix}:format"
        self.channel = f"{prefix}:hints"

    def log(self, name: str) -> str:
        return f"{self._prefix}:log:{{{name}}}"

    def channel_of(self, log: str) -> str:
        return f"{self.channel}:{{{log}}}"

    def logs_then_queues(self, names: Sequence[str]) -> list[str]:
        prefix = self._prefix
        return [f"{prefix}:{kind}:{{{name}}}" for kind in ("log", "turn") for name in names]

    def log_and_draft(self, name: str) -> list[str]:
        return [f"{self._prefix}:{kind}:{{{name}}}" for kind in ("log", "draft", "drafter")]

    def index(self, name: str) -> str:
        return f"{self._prefix}:index:{{{name}}}"

    def index_and_values(self, name: str) -> list[str]:
        return [self.index(name), f"{self._prefix}:values:{{{name}}}"]

    def check(self, number: int) -> str:
        return f"{self._prefix}:check:{number}"


def name_in(key: bytes) -> str:
    return key[key.index(b"{") + 1 : -1].decode(errors="replace")
