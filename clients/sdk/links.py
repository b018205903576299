"""Server addresses and invite links, as people type and paste them."""

import re
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from clients.sdk.errors import SkippyError
from race_server.protocol import DEFAULT_PORT, normalise_code
from race_server.protocol.codes import PUNCTUATION

LOCAL_SERVER = f"http://127.0.0.1:{DEFAULT_PORT}/"

_HTTP_SCHEME = {"http": "http", "ws": "http", "https": "https", "wss": "https"}
_LINK_PATH = re.compile(r"(.*/)([mcst]|party)/([^/]+)/", re.IGNORECASE | re.ASCII)

LinkKind = Literal["match", "challenge", "series", "party", "tournament"]
_KIND_BY_FOLDER: dict[str, LinkKind] = {
    "m": "match",
    "c": "challenge",
    "s": "series",
    "party": "party",
    "t": "tournament",
}
_FOLDER_BY_KIND = {kind: folder for folder, kind in _KIND_BY_FOLDER.items()}


class Link(NamedTuple):
    """A code on a server, and the `kind` of page that it opens. Its `str` is the URL."""

    server: str
    code: str
    kind: LinkKind = "match"

    @property
    def challenge(self) -> bool:
        """Whether it invites to race the ghosts of a finished match."""
        return self.kind == "challenge"

    @property
    def series(self) -> bool:
        """Whether it opens a series."""
        return self.kind == "series"

    @property
    def party(self) -> bool:
        """Whether it opens a party."""
        return self.kind == "party"

    @property
    def tournament(self) -> bool:
        """Whether it opens a tournament."""
        return self.kind == "tournament"

    def __str__(self) -> str:
        return f"{self.server}{_FOLDER_BY_KIND[self.kind]}/{self.code}"

    @staticmethod
    def parse(text: str, server: str | None = None) -> "Link":
        """Read `http(s)://host[/sub]/m/CODE`, also with `c`, `s`, `t` or `party`, or a bare code.

        With no `server`, a bare code is on this computer. Quotes, brackets and punctuation around
        the link are ignored. Raises `SkippyError`.
        """
        text = text.strip().lstrip("(<" + PUNCTUATION.replace(".", "")).rstrip(PUNCTUATION)
        # A browser's address bar writes a space at the end as %20.
        while text.endswith("%20"):
            text = text.removesuffix("%20").rstrip(PUNCTUATION)
        if "/" not in text:
            return Link(server_address(server or LOCAL_SERVER), _code(text))
        if found := _LINK_PATH.fullmatch(server_address(text)):
            address, folder, code = found.groups()
            if urlsplit(address).netloc:
                return Link(address, _code(code), _KIND_BY_FOLDER[folder.lower()])
        raise SkippyError(f"{text[:80]!r} is not a link like {LOCAL_SERVER}m/K7QM3X")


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
