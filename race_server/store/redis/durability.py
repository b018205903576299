"""Settings of a Redis server under which it can lose what it has acknowledged."""

from redis.exceptions import ResponseError

from race_server.store.redis.node import Node, as_dict


async def risks(node: Node) -> list[str]:
    config, info = await node.send(
        [
            ("CONFIG", "GET", "appendonly", "appendfsync", "maxmemory-policy"),
            ("INFO", "persistence", "memory"),
        ]
    )
    if not isinstance(config, ResponseError):
        settings = as_dict(config)
    elif not isinstance(info, ResponseError):
        settings = _settings_in(info.decode())  # hosted services forbid CONFIG but seldom INFO
    else:
        settings = {}

    found = []
    if settings.get("appendonly") == "no":
        found.append("has no append-only file, so a restart loses moves: set appendonly yes")
    elif (fsync := settings.get("appendfsync", "always")) != "always":
        found.append(f"has appendfsync {fsync}, so a power cut loses moves: set appendfsync always")
    # Only the turn queues and health checks expire, so a volatile-* policy costs nothing.
    if (policy := settings.get("maxmemory-policy", "")).startswith("allkeys"):
        found.append(f"can evict whole matches under {policy}: set maxmemory-policy noeviction")
    return [f"Redis at {node.address} {risk}" for risk in found]


def _settings_in(info: str) -> dict[str, str]:
    fields = dict(line.split(":", 1) for line in info.splitlines() if ":" in line)
    return {
        "appendonly": "no" if fields.get("aof_enabled") == "0" else "yes",
        "maxmemory-policy": fields.get("maxmemory_policy", ""),
    }
