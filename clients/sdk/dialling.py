"""Opening a websocket to a server."""

import ipaddress
from urllib.parse import urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidHandshake, InvalidStatus
from websockets.typing import Subprotocol

from clients.sdk.links import socket_url
from race_server.protocol import MSGPACK

MAX_FRAME_BYTES = 16 * 2**20

# Seconds between pings, and allowed for each: a host that loses power closes no socket.
HEARTBEAT = 5.0


async def dial(address: str) -> ClientConnection:
    return await connect(
        socket_url(address),
        subprotocols=[Subprotocol(MSGPACK.subprotocol)],
        compression=None,
        proxy=None if is_loopback(address) else True,
        open_timeout=None,
        ping_interval=HEARTBEAT,
        ping_timeout=HEARTBEAT,
        close_timeout=0.1,
        max_size=MAX_FRAME_BYTES,
    )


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
