"""A server's settings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from urllib.parse import urlsplit

from race_server.protocol import DEFAULT_PORT
from race_server.store import Store, open_store
from race_server.store.archive.archiver import DEFAULT_AFTER
from race_server.store.archive.store import with_archive
from race_server.support.clock import Clock, wall_clock
from race_server.support.limits import Limits


class StartError(Exception):
    """The server can't start. The message is one line for whoever started it."""


def chosen_store(data: Path | None, redis: str | None) -> tuple[Path | None, str | None]:
    """A flag wins over the other store's variable. Raises `ValueError` where neither wins."""
    if not (data and redis):
        return data, redis or None
    data_is_flag = "SKIPPY_DATA" not in os.environ or data != Path(os.environ["SKIPPY_DATA"])
    if data_is_flag == (redis != os.environ.get("SKIPPY_REDIS")):
        raise ValueError("give --data or --redis, not both")
    return (data, None) if data_is_flag else (None, redis)


def web_address(text: str) -> str:
    """An address that a user gave, ending in a slash. Raises `ValueError`."""
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query:
        raise ValueError(f"{text!r} is not an address like https://example.org/skippy")
    return text.rstrip("/") + "/"


@dataclass(frozen=True)
class Config:
    """Each field is a flag of `skippy serve`, whose help says what it means."""

    host: str = "127.0.0.1"
    port: int = DEFAULT_PORT
    data: Path | None = None
    redis: str | None = field(default=None, repr=False)
    redis_prefix: str = "skippy"
    replicas: int = 0
    public_url: str | None = None
    trusted_proxies: Sequence[IPv4Network | IPv6Network] = ()
    allowed_origins: Sequence[str] = ()
    rate_limit: int = 200
    limits: Limits = field(default_factory=Limits)
    retention_days: float | None = None
    ready_deals: int = 4
    par: bool = True
    clock: Clock = wall_clock
    share: bool = False
    share_command: str | None = None
    archive: str | None = None
    archive_after: float = DEFAULT_AFTER
    webhook: str | None = field(default=None, repr=False)
    webhook_secret: str | None = field(default=None, repr=False)
    discord_webhook: str | None = field(default=None, repr=False)
    allow_data_loss: bool = False

    @property
    def has_webhooks(self) -> bool:
        return bool(self.webhook or self.webhook_secret or self.discord_webhook)

    @property
    def shares(self) -> bool:
        """Whether to open a tunnel. Naming a command for one asks for it too."""
        return self.share or bool(self.share_command)

    async def open_store(self) -> Store:
        store = await open_store(
            redis=self.redis,
            data=self.data,
            prefix=self.redis_prefix,
            replicas=self.replicas,
            allow_data_loss=self.allow_data_loss,
        )
        return with_archive(store, self.archive)
