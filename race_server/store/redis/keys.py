"""The names of keys. Braces make a hash tag, which keeps related keys in one slot of a cluster."""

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
