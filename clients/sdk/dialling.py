"""Opens a websocket to a server, and explains why that failed."""

import functools
import ipaddress
import os
import ssl
from urllib.parse import urlsplit

import certifi
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidHandshake, InvalidStatus
from websockets.typing import Subprotocol

from clients.sdk.links import socket_url
from race_server.protocol import MSGPACK

MAX_FRAME_BYTES = 16 * 2**20

# Seconds between pings, and allowed for each: a host that loses power closes no socket.
HEARTBEAT = 5.0


async def dial(address: str) -> ClientConnection:
    url, own_roots = socket_url(address), os.environ.get("SSL_CERT_FILE")
    return await connect(
        url,
        ssl=_tls_context(own_roots) if url.startswith("wss:") else None,
        subprotocols=[Subprotocol(MSGPACK.subprotocol)],
        compression=None,
        proxy=None if is_loopback(address) else True,
        open_timeout=None,
        ping_interval=HEARTBEAT,
        ping_timeout=HEARTBEAT,
        close_timeout=0.1,
        max_size=MAX_FRAME_BYTES,
    )


@functools.cache
def _tls_context(own_roots: str | None) -> ssl.SSLContext:
    """Trusts `SSL_CERT_FILE` if that is set, and otherwise the system's roots and certifi's.

    The Python of python.org finds no roots of the system's on macOS.
    """
    context = ssl.create_default_context()
    if not own_roots:
        context.load_verify_locations(certifi.where())
    return context


def is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def why_unreachable(error: Exception) -> str:
    match error:
        case ConnectionRefusedError():
            return "nothing is listening there"
        case TimeoutError():
            return "no answer"
        case InvalidStatus():
            return f"it answered HTTP {error.response.status_code}"
        case InvalidHandshake():
            return "it does not speak this protocol"
        case OSError(strerror=str(reason)):
            return reason
    return str(error)
