"""Server addresses and invite links, as people type and paste them."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from clients.sdk.errors import SkippyError
from race_server.protocol import DEFAULT_PORT, normalise_code
from race_server.protocol.codes import PUNCTUATION

LOCAL_SERVER = f"http://127.0.0.1:{DEFAULT_PORT}/"

_HTTP_SCHEME = {"http": "http", "ws": "http", "https": "https", "wss": "https"}
_LINK_PATH = re.compile(r"(.*/)([mcst]|party)/([^/]+)/", re.IGNORECASE)


class Link(NamedTuple):
    """A match or a `series` on a server. A `challenge` invites to race a match's players again."""

    server: str
    code: str
    challenge: bool = False
    series: bool = False

    @property
    def party(self) -> bool:
        """Whether it is a `PartyLink`."""
        return isinstance(self, PartyLink)

    @property
    def tournament(self) -> bool:
        """Whether it is a `TournamentLink`."""
        return isinstance(self, TournamentLink)

    def __str__(self) -> str:
        kind = "party" if self.party else "s" if self.series else "c" if self.challenge else "m"
        return f"{self.server}{kind}/{self.code}"

    @staticmethod
    def parse(text: str, server: str | None = None) -> "Link":
        """Read `http(s)://host[/sub]/m/CODE`, also with `c`, `s`, `t` or `party`, or a bare code.

        With no `server`, a bare code is on this computer. Quotes, brackets and the end of a
        sentence are passed over. Raises `SkippyError`.
        """
        text = text.strip().lstrip("(<" + PUNCTUATION.replace(".", "")).rstrip(PUNCTUATION)
        if "/" not in text:
            return Link(server_address(server or LOCAL_SERVER), _code(text))
        if found := _LINK_PATH.fullmatch(server_address(text)):
            address, kind, code = found.groups()
            if urlsplit(address).netloc:
                if kind.lower() == "party":
                    return PartyLink(address, _code(code))
                if kind in "tT":
                    return TournamentLink(address, _code(code))
                return Link(address, _code(code), kind in "cC", kind in "sS")
        raise SkippyError(f"{text[:80]!r} is not a link like {LOCAL_SERVER}m/K7QM3X")


class PartyLink(Link):
    """The link to a party. It is a class, not a field, since programs unpack a `Link`."""


class TournamentLink(Link):
    """The link to a tournament."""

    def __str__(self) -> str:
        return f"{self.server}t/{self.code}"


def code_of(code_or_link: str) -> str:
    return Link.parse(code_or_link).code


def _code(text: str) -> str:
    try:
        return normalise_code(text)
    except ValueError as error:
        raise SkippyError(str(error)) from None


def server_address(text: str) -> str:
    """`http(s)://host[:port][/sub]/`, from that, from a socket's URL, or from `host[:port]`."""
    text = text.strip()
    bare = "://" not in text
    try:
        parts = urlsplit(f"http://{text}" if bare else text)
        scheme = _HTTP_SCHEME[parts.scheme]
        host = parts.netloc + (f":{DEFAULT_PORT}" if parts.port is None and bare else "")
        if not (parts.hostname or "").encode("idna") or " " in host:
            raise ValueError(host)
    except (KeyError, ValueError):
        raise SkippyError(f"{text[:80]!r} is not an address like {LOCAL_SERVER}") from None
    path = parts.path.rstrip("/")
    if parts.scheme.startswith("ws"):
        path = path.removesuffix("/ws")
    return f"{scheme}://{host}{path}/"


def socket_url(address: str) -> str:
    return f"ws{address.removeprefix('http')}ws"
