"""Reads what a tunnel's program prints, to learn its address and whether that address works."""

import re
from collections import deque

# Tunnels also link to their terms, manuals and dashboards. Those have a path, or such a name.
_ADDRESS = re.compile(
    r"https://(?!(?:admin|api|console|dashboard|developers|docs|login|www)\.)"
    r"([a-z0-9-]+(?:\.[a-z0-9-]+)*(?::\d{1,5})?)/?(?=[.,]?(?:[\s\"'|)>]|$))",
    re.IGNORECASE | re.ASCII,
)
_UNPRINTABLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x1f\x7f-\x9f]")

# cloudflared logs a time, a level, a message and fields. Messages are matched from their start,
# since the fields can hold what a visitor sent.
_LOG_LINE = re.compile(r"(?:\d\S+ +)?(DBG|INF|WRN|ERR|FTL) +(.*)")
_QUICK_TUNNEL = re.compile(r"Requesting new quick Tunnel|\| +Your quick Tunnel")
_REGISTERED = re.compile(r"Registered tunnel connection|Connection \S+ registered")
_LOST = re.compile(
    r"Lost connection with the edge|Unregistered tunnel connection|Connection terminated"
    r"|Serve tunnel error|Retrying connection|Failed to serve (quic|tunnel) connection"
)
_REFUSED = re.compile(r"Register tunnel error from server side.*Unauthorized")
_CONNECTION = re.compile(r"connIndex=(\d+)")
# Cloudflare may refuse a new tunnel a few times, until all its machines have heard of it.
_EARLY_REFUSALS = 5


class TunnelOutput:
    """What one run of a tunnel's program has said so far.

    Most programs print their address once it works. cloudflared prints it before it connects, so
    its address counts only while its log shows a registered connection.
    """

    def __init__(self, is_cloudflared: bool = False) -> None:
        self.is_cloudflared = is_cloudflared
        self.address: str | None = None
        # The latest lines that may explain why the tunnel is not open.
        self.errors: deque[str] = deque(maxlen=2)
        self._announcement: str | None = None
        self._connections: set[str] = set()
        self._refusals_left = _EARLY_REFUSALS

    @property
    def connected(self) -> bool:
        return bool(self._connections if self.is_cloudflared else self.address)

    @property
    def url(self) -> str | None:
        """The address, ending in a slash, while friends can reach it."""
        return self.address if self.connected else None

    @property
    def expired(self) -> bool:
        """Whether Cloudflare has deleted the tunnel. cloudflared would retry it for ever."""
        return self._refusals_left <= 0

    def read(self, output: bytes) -> str | None:
        """Take in one line. Gives it back if it is a new error that keeps cloudflared offline."""
        line = _UNPRINTABLE.sub(" ", output.decode(errors="replace")).strip()
        level, message = found.groups() if (found := _LOG_LINE.fullmatch(line)) else ("", line)
        self.is_cloudflared |= bool(_QUICK_TUNNEL.match(message))
        if not self.is_cloudflared:
            self._find_address(line)
            self._note_error(line)
            return None
        if message.startswith("|"):
            self._find_address(message)
        self._follow_connections(message)
        is_error = level not in ("DBG", "INF") and not self.connected
        return self.errors[-1] if is_error and self._note_error(message) and level else None

    def _find_address(self, line: str) -> None:
        """A later address counts only on a line like the first: tunnels log visitors' text too."""
        if (found := _ADDRESS.search(line)) and len(found[1]) < 260:
            wording = line.replace(found[1], "")
            if self._announcement in (None, wording):
                self._announcement = wording
                self.address = f"https://{found[1].lower()}/"

    def _follow_connections(self, message: str) -> None:
        connection = found[1] if (found := _CONNECTION.search(message)) else "0"
        if _REGISTERED.match(message):
            self._connections.add(connection)
            self._refusals_left = 1
            self.errors.clear()
        elif _LOST.match(message):
            self._connections.discard(connection)
        elif _REFUSED.match(message):
            self._connections.discard(connection)
            self._refusals_left -= not self._connections

    def _note_error(self, text: str) -> bool:
        is_new = bool(text) and text[:300] not in self.errors
        if is_new:
            self.errors.append(text[:300])
        return is_new
