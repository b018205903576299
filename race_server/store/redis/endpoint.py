"""Pipelines to one Redis server.

These are redis-py's connections without its clients. A client may send a write again by itself,
and on a cluster it cannot keep WAIT on the connection that wrote.
"""

import asyncio
import os
import ssl
from collections.abc import Sequence
from typing import Any

from redis.asyncio.connection import (
    AbstractConnection,
    Connection,
    SSLConnection,
    UnixDomainSocketConnection,
)
from redis.exceptions import AuthenticationError, RedisError, ResponseError

from race_server.store.base import StoreError
from race_server.store.common import TIMEOUT
from race_server.store.redis.url import Address, Login

Command = Sequence[str | bytes | int | float]

_CONNECTIONS = 32
_MEANINGS = {
    "OOM": "is out of memory",
    "READONLY": "is a read-only replica",
    "LOADING": "is still loading its data",
}


class Endpoint:
    def __init__(self, address: Address, login: Login) -> None:
        self.address = address
        self._login = login
        self._idle: list[AbstractConnection] = []
        self._vacancies = asyncio.Semaphore(_CONNECTIONS)
        self._closed = False

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """Send commands once, on one connection. A refusal is a `ResponseError` in its place."""
        if self._closed:
            raise StoreError(f"the connection to Redis at {self.address} is closed")
        try:
            async with asyncio.timeout(TIMEOUT), self._vacancies:
                connection = await self._take()
                try:
                    await connection.send_packed_command(connection.pack_commands(commands))
                    replies = [await _reply(connection) for _ in commands]
                except BaseException:
                    await connection.disconnect(nowait=True)
                    raise
        except (RedisError, OSError) as error:
            # Whatever broke this connection may have broken the others without a sign.
            await self._drop_idle()
            raise self.explain(error) from None
        self._idle.append(connection)
        if self._closed:
            await self._drop_idle()
        return replies

    async def ask(self, *command: str | int) -> Any:
        (reply,) = await self.send([command])
        if isinstance(reply, ResponseError):
            raise self.explain(reply)
        return reply

    async def hello(self) -> dict[str, str]:
        """The server's `version`, `mode` and `role`. No ACL can forbid asking."""
        return as_dict(await self.ask("HELLO", 2))

    def new_connection(self) -> AbstractConnection:
        host, port = self.address
        options: dict[str, Any] = {
            "username": self._login.username,
            "password": self._login.password,
            "db": self._login.db,
            "protocol": 2,
            "driver_info": None,
            "socket_timeout": None,
        }
        if port is None:
            return UnixDomainSocketConnection(path=host, **options)
        if self._login.tls is None:
            return Connection(host=host, port=port, **options)
        return SSLConnection(host=host, port=port, **options, **self._login.tls)

    def explain(self, error: Exception) -> StoreError:
        code = getattr(error, "status_code", None)
        cause = error.__cause__ or error.__context__
        # Redis repeats the arguments of a command that it does not know, even those of AUTH.
        text = " ".join(str(error).partition(", with args")[0].split())
        if isinstance(error, TimeoutError):
            problem = f"did not answer within {TIMEOUT:g} s"
        elif code == "NOAUTH":
            problem = "needs a password"
        elif isinstance(error, AuthenticationError):
            problem = "refused the user name or password"
        elif code in _MEANINGS:
            problem = _MEANINGS[code]
        elif isinstance(error, ResponseError):
            problem = f"refused: {text}"
        else:
            problem = f"is unreachable: {_reason(cause) if isinstance(cause, OSError) else text}"
        return StoreError(f"Redis at {self.address} {problem}")

    async def close(self) -> None:
        self._closed = True
        await self._drop_idle()

    async def _take(self) -> AbstractConnection:
        while self._idle:
            connection = self._idle.pop()
            try:
                if not await connection.can_read():
                    return connection
            except RedisError:
                pass  # the server closed it while it lay idle
            await connection.disconnect(nowait=True)
        return self.new_connection()

    async def _drop_idle(self) -> None:
        while self._idle:
            await self._idle.pop().disconnect(nowait=True)


def as_dict(reply: list[Any]) -> dict[str, str]:
    """The text fields of a reply that alternates names and values."""
    pairs = zip(reply[::2], reply[1::2], strict=True)
    return {name.decode(): value.decode() for name, value in pairs if isinstance(value, bytes)}


async def _reply(connection: AbstractConnection) -> Any:
    try:
        return await connection.read_response()
    except ResponseError as refusal:
        return refusal


def _reason(error: OSError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its TLS certificate is not trusted ({error.verify_message})"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason or error})"
    if error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return error.strerror or str(error) or type(error).__name__
