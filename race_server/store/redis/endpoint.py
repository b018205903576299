"""Talks to one Redis server through redis-py's connections, and words its errors for an operator.

redis-py's client and pool are left out: a list of idle connections does their job for less CPU.
"""

import asyncio
import contextlib
import os
import ssl
import time
from collections.abc import Callable, Sequence
from typing import Any

from hiredis import pack_command
from redis.asyncio import Connection, SSLConnection, UnixDomainSocketConnection
from redis.asyncio.connection import AbstractConnection
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import (
    AuthenticationError,
    ReadOnlyError,
    RedisError,
    ResponseError,
)

from race_server.store.base import StoreError, StoreFull, StoreReadOnly
from race_server.store.common import TIMEOUT
from race_server.store.redis.url import Address, Login

Command = Sequence[str | bytes | int | float]

_CONNECTIONS = 32
_GOODBYE = 0.05  # seconds that closing waits: a frozen server never answers TLS's last message
_REDIAL = 0.25  # seconds between fresh starts at an address that keeps leading to a replica


class SlotHalfMoved(StoreError):
    """A cluster refused a command of several keys, since not all are on one side of a move."""


class CommandRefused(StoreError):
    """Redis answered with an error whose code means nothing more to us."""


# By the code with which an error starts.
_MEANINGS: dict[object, tuple[type[StoreError], str]] = {
    "OOM": (StoreFull, "is out of memory"),
    "READONLY": (StoreReadOnly, "is a read-only replica"),
    "MISCONF": (StoreReadOnly, "refused: {text}"),
    "NOREPLICAS": (StoreReadOnly, "refused: {text}"),
    "NOAUTH": (StoreError, "needs a password"),
    "TRYAGAIN": (SlotHalfMoved, "has a slot half moved: run redis-cli --cluster fix"),
    "LOADING": (StoreError, "is still loading its data"),
}


class Endpoint:
    """One Redis server or sentinel. No command is ever sent to it twice, or waits past TIMEOUT."""

    def __init__(self, address: Address, login: Login) -> None:
        self.address = address
        # When connections were last given up because they led to a replica.
        self.demoted_at = -_REDIAL
        self._login = login
        self._first_questions: tuple[Sequence[Command], Callable[[list[Any]], None]] | None = None
        # Connections that are not in use. A new list gives up all those that were made before it.
        self._idle: list[AbstractConnection] = []
        self._vacancies = asyncio.Semaphore(_CONNECTIONS)
        self._closed = False

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """Run commands on one connection, and give their replies.

        The reply to a command that Redis refused is a `ResponseError`.
        """
        if self._closed:
            raise StoreError(f"the connection to Redis at {self.address} is closed")
        pool = self._idle
        try:
            async with asyncio.timeout(TIMEOUT), self._vacancies:
                pool = self._idle  # it may have been replaced while we waited
                connection = pool.pop() if pool else self.new_connection()
                try:
                    await _reset_if_closed(connection)
                    replies = await _exchange(connection, commands)
                finally:
                    pool.append(connection)
            if ReadOnlyError in map(type, replies):
                self._leave_replica(pool)
            return replies
        except (RedisError, OSError) as error:
            # Whatever broke this connection may have broken the pool's others without a sign.
            if pool is self._idle:
                self._idle = []
            raise self.explain(error) from None
        finally:
            if self._closed or pool is not self._idle:
                await _close_all(pool)

    async def ask(self, *command: str | int) -> Any:
        """Run one command, and give its reply or raise `StoreError`."""
        (reply,) = await self.send([command])
        if isinstance(reply, ResponseError):
            raise self.explain(reply)
        return reply

    async def hello(self) -> dict[str, str]:
        """The server's `version`, `mode` and `role`. No ACL can forbid asking."""
        return as_dict(await self.ask("HELLO", 2))

    def ask_on_connect(
        self, questions: Sequence[Command], on_replies: Callable[[list[Any]], None]
    ) -> None:
        """Begin each new connection with these, since it may lead to another server than before."""
        self._first_questions = questions, on_replies

    def new_connection(self) -> AbstractConnection:
        """A connection outside the pool, which the caller must close."""
        address, login = self.address, self._login
        options: dict[str, Any] = {
            "username": login.username,
            "password": login.password,
            "db": login.db,
            "protocol": 2,
            "redis_connect_func": self._greet,
            "driver_info": None,
            "socket_timeout": None,
            "retry": Retry(NoBackoff(), 0),
        }
        if address.port is None:
            return UnixDomainSocketConnection(path=address.host, **options)
        options |= {"host": address.host, "port": address.port}
        return Connection(**options) if login.tls is None else SSLConnection(**options, **login.tls)

    def explain(self, error: Exception) -> StoreError:
        """Turn an error of redis-py's into one line that holds no password."""
        code = getattr(error, "status_code", None)
        cause = error.__cause__ or error.__context__
        # Redis repeats the arguments of a command that it does not know, even those of AUTH.
        text = " ".join(str(error).partition(", with args")[0].split())
        kind = StoreError
        if isinstance(error, TimeoutError):
            problem = f"did not answer within {TIMEOUT:g} s"
        elif code in _MEANINGS:
            kind, problem = _MEANINGS[code][0], _MEANINGS[code][1].format(text=text)
        elif isinstance(error, AuthenticationError):
            problem = "refused the user name or password"
        elif isinstance(error, ResponseError):
            kind, problem = CommandRefused, f"refused: {text}"
        else:
            problem = f"is unreachable: {_reason(cause) if isinstance(cause, OSError) else text}"
        return kind(f"Redis at {self.address} {problem}")

    async def close(self) -> None:
        self._closed = True
        await _close_all(self._idle)

    async def _greet(self, connection: Any) -> None:
        await connection.on_connect()
        if self._first_questions:
            questions, on_replies = self._first_questions
            on_replies(await _exchange(connection, questions))

    def _leave_replica(self, pool: list[AbstractConnection]) -> None:
        """A demoted primary keeps its clients, while its address may now lead to the new one."""
        if pool is self._idle and time.monotonic() - self.demoted_at >= _REDIAL:
            self.demoted_at, self._idle = time.monotonic(), []


def as_dict(reply: list[Any]) -> dict[str, str]:
    """The text fields of a reply that alternates names and values."""
    pairs = zip(reply[::2], reply[1::2], strict=True)
    return {name.decode(): value.decode() for name, value in pairs if isinstance(value, bytes)}


async def _reset_if_closed(connection: AbstractConnection) -> None:
    """Redis may have closed an idle connection. One that is reset connects when it is next used."""
    with contextlib.suppress(RedisError):  # `can_read` raises at the end of the stream
        if not (connection.is_connected and await connection.can_read()):
            return
    await connection.disconnect(nowait=True)


async def _exchange(connection: AbstractConnection, commands: Sequence[Command]) -> list[Any]:
    """If this is cancelled, redis-py closes the connection, so no reply reaches a later call."""
    packed = [pack_command(tuple(command)) for command in commands]  # type: ignore[arg-type]
    await connection.send_packed_command(packed, check_health=False)
    replies = []
    for _ in commands:
        try:
            replies.append(await connection.read_response())
        except ResponseError as refusal:
            replies.append(refusal.with_traceback(None))
    return replies


async def _close_all(pool: list[AbstractConnection]) -> None:
    closing = [connection.disconnect() for connection in pool]
    pool.clear()
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(_GOODBYE):
            await asyncio.gather(*closing, return_exceptions=True)


def _reason(error: OSError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its TLS certificate is not trusted ({error.verify_message})"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason or error})"
    if error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return error.strerror or str(error) or type(error).__name__
