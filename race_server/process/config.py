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

    host: Annotated[
        str,
        Flag(
            _NETWORK,
            "The address to listen on. 0.0.0.0 lets your network in, and :: IPv6 too.",
            metavar="ADDRESS",
        ),
    ] = "127.0.0.1"
    port: Annotated[
        int, Flag(_NETWORK, "The port to listen on. 0 picks a free one.", min=0, max=65535)
    ] = DEFAULT_PORT
    share: Annotated[
        bool, Flag(_NETWORK, "Let anyone with a link in, through a cloudflared tunnel.")
    ] = False
    share_command: Annotated[
        str | None,
        Flag(
            _NETWORK,
            "Share through another tunnel. {port} in the command is where it leads.",
            metavar="CMD",
        ),
    ] = None
    public_url: Annotated[
        str | None,
        Flag(
            _NETWORK,
            "The address that players use behind a proxy, with any sub-path.",
            metavar="URL",
            parse=web_address,
        ),
    ] = None
    trusted_proxies: Annotated[
        Sequence[IPv4Network | IPv6Network],
        Flag(
            _NETWORK,
            "Addresses or networks whose X-Forwarded-For and X-Forwarded-Proto are believed.",
            metavar="ADDRESS",
            name="--trusted-proxy",
            parse=_networks,
            many=True,
        ),
    ] = ()
    allowed_origins: Annotated[
        Sequence[str],
        Flag(
            _NETWORK,
            "Other sites whose pages may use the socket and the HTTP API; * for any.",
            metavar="URL",
            name="--allow-origin",
            parse=_origins,
            many=True,
        ),
    ] = ()

    data: Annotated[
        Path | None,
        Flag(_STORE, "The SQLite file's folder; else the user's data folder.", metavar="DIR"),
    ] = None
    redis: Annotated[
        str | None, Flag(_STORE, "Use Redis instead of SQLite.", metavar="URL", excludes="--data")
    ] = field(default=None, repr=False)
    redis_prefix: Annotated[str, Flag(_STORE, "What every Redis key starts with.")] = "skippy"
    replicas: Annotated[
        int,
        Flag(
            _STORE,
            "The fewest Redis replicas that must have a move before it is acknowledged.",
            min=0,
        ),
    ] = 0
    allow_data_loss: Annotated[
        bool, Flag(_STORE, "Write to a Redis that may lose acknowledged moves.")
    ] = False
    archive: Annotated[
        str | None,
        Flag(
            _STORE,
            "The archive that finished matches move to: a folder or s3://BUCKET/PREFIX.",
            metavar="URL",
            parse=_archive_location,
        ),
    ] = None
    archive_after: Annotated[
        float,
        Flag(
            _STORE,
            "How long a finished match stays in the store before it is archived.",
            metavar="SECONDS",
            parse=_seconds,
        ),
    ] = ARCHIVE_AFTER_SECONDS
    retention_days: Annotated[
        float | None,
        Flag(_STORE, "Delete finished matches after this many days; else never.", parse=_days),
    ] = None

    webhook: Annotated[
        str | None, Flag(_WEBHOOKS, "Post signed events to this address.", metavar="URL")
    ] = field(default=None, repr=False)
    webhook_secret: Annotated[
        str | None,
        Flag(
            _WEBHOOKS,
            "The key that signs them: whsec_ and at least 24 bytes in base64.",
            metavar="whsec_…",
        ),
    ] = field(default=None, repr=False)
    discord_webhook: Annotated[
        str | None, Flag(_WEBHOOKS, "Tell this Discord channel of public races.", metavar="URL")
    ] = field(default=None, repr=False)

    rate_limit: Annotated[
        int,
        Flag(
            _TUNING,
            "Messages a second for each connection, in bursts of twice that; 0 for no limit. "
            "A long message counts once for each KB.",
            min=0,
        ),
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
    ready_deals: Annotated[
        int,
        Flag(
            _TUNING,
            "Proven deals kept ready, so that a new race need not wait for the solver.",
            min=0,
            max=10_000,
        ),
    ] = 4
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
        int,
        Flag(
            _TUNING, "How many processes serve the one port.", min=1, max=256, parse=_worker_count
        ),
    ] = 1
    log_format: Annotated[LogFormat, Flag(_TUNING, "How the log on standard error is written.")] = (
        "text"
    )
