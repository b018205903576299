"""Append-only logs and ordered indexes, on Redis or in one SQLite file."""

from pathlib import Path

from platformdirs import user_data_path

from race_server.store.base import (
    EMPTY,
    Append,
    Conflict,
    Head,
    LogTrimmed,
    Page,
    Row,
    Store,
    StoreDamaged,
    StoreError,
)

__all__ = [
    "EMPTY",
    "Append",
    "Conflict",
    "Head",
    "LogTrimmed",
    "Page",
    "Row",
    "Store",
    "StoreDamaged",
    "StoreError",
    "open_store",
]


async def open_store(
    *,
    redis: str | None = None,
    data: Path | None = None,
    prefix: str = "skippy",
    replicas: int = 0,
    allow_data_loss: bool = False,
    read_only: bool = False,
) -> Store:
    """The Redis at a URL, or without one the file `skippy.db` in the folder `data`.

    On Redis every key starts with `prefix`, and a write waits for at least `replicas` replicas.
    A Redis that can't be shown to keep a write is refused, unless `allow_data_loss` is set.
    A `read_only` store changes nothing, so it opens on a full or read-only disk.
    """
    # Each store is imported only when used: redis-py alone takes longer to load than the server.
    if redis is not None:
        from race_server.store.redis.store import RedisStore

        return await RedisStore.open(
            redis, prefix, replicas, allow_data_loss=allow_data_loss, read_only=read_only
        )
    if replicas:
        raise StoreError("waiting for replicas needs Redis: a SQLite file has none")
    from race_server.store.sqlite.store import SqliteStore

    folder = data or user_data_path("skippy-race", appauthor=False)
    path = folder.expanduser().absolute() / "skippy.db"
    return await SqliteStore.open(path, read_only=read_only)
