"""Opens a socket and says `hello` on it, before anything else uses it."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import ValidationError
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from clients.sdk.dialling import dial
from clients.sdk.errors import Refused
from clients.sdk.frames import ReplyT, encoded, fields_of, read_error, read_reply, refusal
from race_server.protocol import MSGPACK, Request
from race_server.protocol.replies import Welcome
from race_server.protocol.requests import Hello, Ping

# The `ImportError` is how websockets asks for python-socks, where the system has a SOCKS proxy.
FAILURES = (OSError, WebSocketException, Refused, ImportError, ValidationError)


class Greeted(NamedTuple):
    """A socket that has said `hello`. `offset` is the server's clock less ours, in milliseconds."""

    address: str
    socket: ClientConnection
    welcome: Welcome
    offset: float


async def greet(
    address: str, hello: Hello, clock: Callable[[], float], *, needs_store: bool = False
) -> Greeted:
    """Raises one of `FAILURES`; with `needs_store`, also for a node that has lost its store."""
    socket = await dial(address)
    try:
        sent = clock()
        welcome = await _exchange(socket, hello)
        offset = welcome.now - (sent + clock()) / 2 * 1000
        if needs_store and (await _exchange(socket, Ping())).cut_off:
            raise Refused("unavailable", "that node can't reach its store")
    except BaseException:
        socket.transport.abort()
        raise
    return Greeted(address, socket, welcome, offset)


async def _exchange(socket: ClientConnection, request: Request[ReplyT]) -> ReplyT:
    await socket.send(encoded({**fields_of(request), "type": request.type_name(), "id": 0}))
    while (reply := MSGPACK.decode(await socket.recv())).get("id") != 0:
        pass
    if error := read_error(reply):
        raise refusal(error)
    return read_reply(reply, request)
