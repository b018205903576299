"""Reading a Redis URL. No error repeats any part of it, since any part may be a password.

| Set-up | URL |
|---|---|
| One server | `redis://host:6379/0` |
| Password | `redis://:PASSWORD@host` |
| ACL user | `redis://USER:PASSWORD@host` |
| TLS | `rediss://host:6380?ssl_ca_certs=/etc/redis/ca.pem` |
| Unix socket | `unix:///run/redis/redis.sock?db=0` |
| Sentinel | `redis+sentinel://:PASSWORD@host1:26379,host2:26379/SERVICE/0` |
| Sentinel with TLS | `rediss+sentinel://…` |
| Cluster | `redis://host1:6379,host2:6379`. One node is enough, and the cluster is detected. |

In a password, write `/ ? # @ %` as `%2F %3F %23 %40 %25`.

| Option after `?` | Meaning |
|---|---|
| `db`, `username`, `password` | The same as in the URL itself. |
| `sentinel_username`, `sentinel_password` | The sentinels' login. The one before `@` is Redis's. |
| `ssl_ca_certs` | A file of authorities to trust, beside the system's and those of `certifi`. |
| `ssl_certfile`, `ssl_keyfile` | A client certificate. |
| `ssl_check_hostname=false` | Don't check the name in the certificate. |
| `ssl_cert_reqs=none` | Don't check the certificate at all. |
"""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

import certifi

from race_server.store.base import StoreError

_SCHEMES = ("redis", "rediss", "unix", "redis+sentinel", "rediss+sentinel")
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_TLS_OPTIONS = (*_TLS_FILES, "ssl_cert_reqs", "ssl_check_hostname")
_OPTIONS = ("db", "username", "password", "sentinel_username", "sentinel_password", *_TLS_OPTIONS)
_ENCODE = "in a password, write / ? # @ as %2F %3F %23 %40"


class Address(NamedTuple):
    """A host and port, or with no port the path of a Unix socket."""

    host: str
    port: int | None = None

    def __str__(self) -> str:
        if self.port is None:
            return self.host
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Login:
    """How to connect to a server, wherever it is. `tls` holds redis-py's options for it."""

    username: str | None
    password: str | None = field(repr=False)
    db: int
    tls: dict[str, Any] | None


@dataclass(frozen=True)
class RedisUrl:
    """A parsed URL. With a `service`, the addresses are those of its sentinels."""

    addresses: list[Address]
    login: Login
    service: str | None
    sentinel_login: Login


def parse_url(text: str) -> RedisUrl:
    try:
        parts = urlsplit(text.strip())
    except ValueError:
        raise _bad(f"its host cannot be read ({_ENCODE})") from None
    if parts.scheme not in _SCHEMES or "://" not in text:
        raise _bad(f"it must start with one of {', '.join(f'{name}://' for name in _SCHEMES)}")
    if "#" in text or ("@" in parts.path and parts.scheme != "unix"):
        raise _bad(_ENCODE)
    options = dict(parse_qsl(parts.query, keep_blank_values=True))
    if not options.keys() <= set(_OPTIONS):
        raise _bad(f"the options after ? can be {', '.join(_OPTIONS)}")

    service, db = None, parts.path.strip("/")
    if parts.scheme == "unix":
        if not parts.path or parts.netloc.rpartition("@")[2]:
            raise _bad("give the socket's whole path, as in unix:///run/redis.sock")
        addresses, db = [Address(unquote(parts.path))], ""
    elif parts.scheme.endswith("+sentinel"):
        addresses = _addresses(parts, default_port=26379)
        service, _, db = unquote(db).partition("/")
        if not service:
            raise _bad("name the service, as in redis+sentinel://host:26379/mymaster")
    else:
        addresses = _addresses(parts, default_port=6379)
    db = options.get("db", db) or "0"
    if not db.isdecimal():
        raise _bad("the database must be a number, as in redis://host:6379/0")

    tls = _tls(parts.scheme, options)
    username = unquote(parts.username or "") or options.get("username")
    password = unquote(parts.password or "") or options.get("password")
    sentinel = Login(options.get("sentinel_username"), options.get("sentinel_password"), 0, tls)
    return RedisUrl(addresses, Login(username, password, int(db), tls), service, sentinel)


def _addresses(parts: SplitResult, default_port: int) -> list[Address]:
    try:
        hosts = [urlsplit(f"//{host}") for host in parts.netloc.rpartition("@")[2].split(",")]
        found = [Address(host.hostname or "localhost", host.port or default_port) for host in hosts]
        for address in found:
            address.host.encode("idna")  # as the resolver will
    except UnicodeError:
        raise _bad("its host cannot be read") from None
    except ValueError:
        raise _bad(f"the port must be a number up to 65535 ({_ENCODE})") from None
    return found


def _tls(scheme: str, options: dict[str, str]) -> dict[str, Any] | None:
    tls: dict[str, Any] = {name: options[name] for name in _TLS_OPTIONS if name in options}
    if not scheme.startswith("rediss"):
        if tls:
            raise _bad("TLS options need rediss://")
        return None
    for name in _TLS_FILES:
        if name in tls and not Path(tls[name]).is_file():
            raise _bad(f"{name} names no file")
    if tls.get("ssl_cert_reqs", "required") not in ("required", "optional", "none"):
        raise _bad("ssl_cert_reqs can be required, optional or none")
    check_hostname = tls.get("ssl_check_hostname", "").lower()
    tls["ssl_check_hostname"] = check_hostname not in ("false", "no", "0")
    if not os.environ.get("SSL_CERT_FILE"):
        # Beside the system's roots, of which the Python of python.org finds none on macOS.
        tls.setdefault("ssl_ca_certs", certifi.where())
    return tls


def _bad(reason: str) -> StoreError:
    return StoreError(f"bad Redis URL: {reason}")
