"""What a Redis server says about itself, and which of its settings can lose a write."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from redis.exceptions import ResponseError

from race_server.store.base import StoreError, StoreUnsafe
from race_server.store.redis.endpoint import Command, Endpoint, as_dict
from race_server.store.redis.url import Address

REQUIRED = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
QUESTIONS: list[Command] = [
    ("CONFIG", "GET", *REQUIRED, "save", "cluster-replica-no-failover"),
    ("INFO", "server", "memory", "persistence", "stats", "replication"),
]
_FIRST_WITH_WAITAOF = (7, 2)


@dataclass(frozen=True)
class Status:
    """A server's replies to `QUESTIONS`. What it would not tell is absent."""

    address: Address
    config: dict[str, str]
    info: dict[str, str]

    @property
    def is_replica(self) -> bool:
        return self.info.get("role") == "slave"

    @property
    def can_be_promoted(self) -> bool:
        if self.info.get("redis_mode", self.info.get("server_mode")) == "cluster":
            return self.config.get("cluster-replica-no-failover") != "yes"
        return self.info.get("slave_priority") != "0"

    @property
    def hides_syncing(self) -> bool:
        """Whether only WAITAOF can show that a write is on the disk."""
        return not REQUIRED.keys() <= self.config.keys()

    @property
    def is_rewriting(self) -> bool:
        return "1" in map(self.info.get, ("aof_rewrite_in_progress", "aof_rewrite_scheduled"))

    def number(self, field: str) -> int:
        return int(self.info.get(field, 0))

    def follows(self, primary: "Status") -> bool:
        return self.is_replica and self.info["master_replid"] == primary.info.get("master_replid")

    def risk(self) -> StoreUnsafe | None:
        """Why this server can't be trusted with a write, and the fix."""
        shown = dict(self.config)
        if "aof_enabled" in self.info:
            shown.setdefault("appendonly", "yes" if self.number("aof_enabled") else "no")
        if "maxmemory_policy" in self.info:
            shown.setdefault("maxmemory-policy", self.info["maxmemory_policy"])
        if wrong := [name for name, value in REQUIRED.items() if shown.get(name, value) != value]:
            found = ", ".join(f"{name} {shown[name]}" for name in wrong)
            fix = " ".join(f"{name} {REQUIRED[name]}" for name in wrong)
            if self.hides_syncing:
                return self.unsafe(f"has {found}", f"set {fix}")
            # In this order: a Redis that is restarted with appendonly newly on starts empty.
            return self.unsafe(
                f"has {found}",
                f"run `{self.cli} CONFIG SET {fix}`, then put the same in its redis.conf",
            )
        if not {"role", "aof_enabled", "maxmemory_policy", "redis_version"} <= self.info.keys():
            return self.unsafe("hides INFO, which lists its replicas", "allow +info +config|get")
        version = tuple(map(int, self.info["redis_version"].split(".")[:2]))
        if self.hides_syncing and version < _FIRST_WITH_WAITAOF:
            return self.unsafe(
                "hides CONFIG, and is too old to confirm a sync with WAITAOF",
                "set appendfsync always, and allow +config|get or use Redis 7.2 or later",
            )
        return None

    def unsafe(self, problem: str, fix: str) -> StoreUnsafe:
        server = "the Redis replica" if self.is_replica else "Redis"
        return StoreUnsafe(
            f"{server} at {self.address} {problem}, so it may lose acknowledged moves: {fix}; "
            "or accept that with --allow-data-loss"
        )

    @property
    def cli(self) -> str:
        host, port = self.address
        return f"redis-cli {shlex.join(['-h', host, '-p', str(port)] if port else ['-s', host])}"


def is_busy(replies: Sequence[Any]) -> bool:
    """Whether a long script kept the server from answering, which says nothing of its settings."""
    return any(isinstance(each, ResponseError) and each.status_code == "BUSY" for each in replies)


def read_status(endpoint: Endpoint, replies: Sequence[Any]) -> Status:
    config, info = replies[:2]
    lines = info.decode(errors="replace").splitlines() if isinstance(info, bytes) else []
    return Status(
        endpoint.address,
        as_dict(config) if isinstance(config, list) else {},
        dict(line.split(":", 1) for line in lines if ":" in line),
    )


async def ask_status(endpoint: Endpoint) -> Status:
    replies = await endpoint.send(QUESTIONS)
    if is_busy(replies):
        raise StoreError(f"Redis at {endpoint.address} is busy with a script")
    return read_status(endpoint, replies)
