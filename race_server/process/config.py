"""A server's settings. Each is defined once, here: its flag, variable and help follow from that.

Every `skippy` command loads this module, so the store is imported only where it is used.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import urlsplit

from race_server.process.flags import Flag
from race_server.protocol import DEFAULT_PORT
from race_server.support.clock import Clock, wall_clock
from race_server.support.limits import ARCHIVE_AFTER_SECONDS, Limits

if TYPE_CHECKING:
    from race_server.store import Store

LogFormat = Literal["text", "json"]

_NETWORK, _STORE, _WEBHOOKS, _TUNING = "Network", "Store", "Webhooks", "Limits and tuning"


class StartError(Exception):
    """The server can't start. The message is one line for whoever started it."""


def web_address(text: str) -> str:
    """An address that a user gave, ending in a slash. Raises `ValueError`."""
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.query:
        raise ValueError(f"{text!r} is not an address like https://example.org/skippy")
    return text.rstrip("/") + "/"


def _origins(texts: list[str]) -> list[str]:
    return [text if text == "*" else web_address(text) for text in texts]


def _networks(texts: list[str]) -> list[IPv4Network | IPv6Network]:
    try:
        return [ip_network(text, strict=False) for text in texts]
    except ValueError as error:
        raise ValueError(f"{error}, like 10.0.0.7 or 10.0.0.0/8") from None


def _archive_location(text: str) -> str:
    from race_server.store.archive import checked_location

    return checked_location(text)


def _seconds(value: float) -> float:
    if not 0 <= value < 1e11:
        raise ValueError("it must be 0 or more seconds")
    return value


def _days(value: float) -> float:
    if not 0 < value < 1e6:
        raise ValueError("it must be above 0")
    return value


def _worker_count(value: int) -> int:
    if value > 1 and sys.platform == "win32":
        raise ValueError("Windows can't share a port between them")
    return value


@dataclass(frozen=True, kw_only=True)
class Config:
    """What `serve` takes. Each field but `clock` is also a flag of `skippy serve`."""

    host: Annotated[str, Flag(_NETWORK, "0.0.0.0 lets your network in.")] = "127.0.0.1"
    port: Annotated[int, Flag(_NETWORK, "0 takes a free one.", min=0, max=65535)] = DEFAULT_PORT
    share: Annotated[
        bool, Flag(_NETWORK, "Let anyone with a link in, through a cloudflared tunnel.")
    ] = False
    share_command: Annotated[
        str | None, Flag(_NETWORK, "Share through this tunnel to {port}.", metavar="CMD")
    ] = None
    public_url: Annotated[
        str | None,
        Flag(_NETWORK, "The address that players use, behind a proxy.", parse=web_address),
    ] = None
    trusted_proxies: Annotated[
        Sequence[IPv4Network | IPv6Network],
        Flag(
            _NETWORK,
            "Addresses or networks whose X-Forwarded-For is true.",
            name="--trusted-proxy",
            parse=_networks,
            many=True,
        ),
    ] = ()
    allowed_origins: Annotated[
        Sequence[str],
        Flag(
            _NETWORK,
            "Other sites whose pages may connect; * for any.",
            name="--allow-origin",
            parse=_origins,
            many=True,
        ),
    ] = ()

    data: Annotated[Path | None, Flag(_STORE, "The SQLite file's folder.", metavar="DIR")] = None
    redis: Annotated[
        str | None, Flag(_STORE, "Use Redis instead of SQLite.", metavar="URL", excludes="--data")
    ] = field(default=None, repr=False)
    redis_prefix: Annotated[str, Flag(_STORE, "What every Redis key starts with.")] = "skippy"
    replicas: Annotated[int, Flag(_STORE, "Wait for at least this many Redis replicas.", min=0)] = 0
    allow_data_loss: Annotated[
        bool, Flag(_STORE, "Write to a Redis that may lose acknowledged moves.")
    ] = False
    archive: Annotated[
        str | None,
        Flag(
            _STORE,
            "The archive that finished matches move to: a folder or s3://…",
            metavar="URL",
            parse=_archive_location,
        ),
    ] = None
    archive_after: Annotated[
        float, Flag(_STORE, "How long they stay in the store.", metavar="SECONDS", parse=_seconds)
    ] = ARCHIVE_AFTER_SECONDS
    retention_days: Annotated[
        float | None,
        Flag(_STORE, "Delete finished matches after this long; else never.", parse=_days),
    ] = None

    webhook: Annotated[str | None, Flag(_WEBHOOKS, "Post signed events here.", metavar="URL")] = (
        field(default=None, repr=False)
    )
    webhook_secret: Annotated[
        str | None, Flag(_WEBHOOKS, "What signs them.", metavar="whsec_…")
    ] = field(default=None, repr=False)
    discord_webhook: Annotated[
        str | None, Flag(_WEBHOOKS, "Tell a channel of public races.", metavar="URL")
    ] = field(default=None, repr=False)

    rate_limit: Annotated[
        int, Flag(_TUNING, "Messages a second a connection; 0 for none.", min=0)
    ] = 200
    limits: Annotated[
        Limits,
        Flag(
            _TUNING,
            f"Set any of: {', '.join(Limits._fields)}.",
            name="--limit",
            metavar="NAME=N",
            parse=Limits.parse,
            many=True,
        ),
    ] = field(default_factory=Limits)
    ready_deals: Annotated[int, Flag(_TUNING, "Proven deals kept ready.", min=0, max=10_000)] = 4
    par: Annotated[bool, Flag(_TUNING, "Solve each race for par, and prove chosen seeds.")] = True

    clock: Clock = wall_clock

    @property
    def has_webhooks(self) -> bool:
        return bool(self.webhook or self.webhook_secret or self.discord_webhook)

    @property
    def shares(self) -> bool:
        """Whether to open a tunnel. Naming a command for one asks for it too."""
        return self.share or bool(self.share_command)

    @property
    def shares_by_own_port(self) -> bool:
        """A command without `{port}` leads to the main port, where a visitor could seem local."""
        return "{port}" in self.share_command if self.share_command else self.share

    async def open_store(self, *, read_only: bool = False) -> "Store":
        from race_server.store import open_store
        from race_server.store.archive.store import with_archive

        store = await open_store(
            redis=self.redis,
            data=self.data,
            prefix=self.redis_prefix,
            replicas=self.replicas,
            allow_data_loss=self.allow_data_loss,
            read_only=read_only,
        )
        return with_archive(store, self.archive)


@dataclass(frozen=True, kw_only=True)
class ProcessConfig(Config):
    """All that `skippy serve` takes. An embedded server leaves these two to its program."""

    workers: Annotated[
        int, Flag(_TUNING, "Processes behind the one port.", min=1, max=256, parse=_worker_count)
    ] = 1
    log_format: Annotated[LogFormat, Flag(_TUNING, "How the log on standard error is written.")] = (
        "text"
    )
