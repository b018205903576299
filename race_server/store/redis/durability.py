"""Settings of a Redis server that put races at risk."""

from redis.exceptions import AskError, ResponseError

from race_server.store.redis.endpoint import Endpoint, as_dict


async def risks(endpoint: Endpoint, channel: str) -> list[str]:
    config, info, published, *sharded = await endpoint.send(
        [
            ("CONFIG", "GET", "appendonly", "appendfsync", "maxmemory-policy"),
            ("INFO", "persistence", "memory"),
            ("PUBLISH", channel, ""),
            ("SPUBLISH", f"{channel}:probe", ""),
            ("PUBSUB", "SHARDNUMSUB"),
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
    if (policy := settings.get("maxmemory-policy", "noeviction")) != "noeviction":
        found.append(f"evicts keys when it is full ({policy}): set maxmemory-policy noeviction")
    if isinstance(published, ResponseError):
        found.append(
            "forbids the channel that servers tell each other of moves on, so they lag: "
            f"allow &{channel.removesuffix('hints')}* and +publish"
        )
    elif any(isinstance(x, ResponseError) and not isinstance(x, AskError) for x in sharded):
        found.append(
            "forbids sharded channels, so every server hears of every move: "
            "allow +ssubscribe +sunsubscribe +spublish +pubsub|shardnumsub"
        )
    return [f"Redis at {endpoint.address} {risk}" for risk in found]


def _settings_in(info: str) -> dict[str, str]:
    fields = dict(line.split(":", 1) for line in info.splitlines() if ":" in line)
    return {
        "appendonly": "no" if fields.get("aof_enabled") == "0" else "yes",
        "maxmemory-policy": fields.get("maxmemory_policy", "noeviction"),
    }
