"""Talks to one Redis server through redis-py's client, and words its errors for an operator."""

import asyncio
import contextlib
import os
import ssl
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from redis.asyncio import ConnectionPool, Redis, SSLConnection, UnixDomainSocketConnection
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
        self._client = _new_client(address, login, self._greet)
        self._vacancies = asyncio.Semaphore(_CONNECTIONS)
        self._closed = False

    async def send(self, commands: Sequence[Command]) -> list[Any]:
        """Run commands on one connection, and give their replies.

        The reply to a command that Redis refused is a `ResponseError`.
        """
        if self._closed:
            raise StoreError(f"the connection to Redis at {self.address} is closed")
        client = self._client
        try:
            async with asyncio.timeout(TIMEOUT), self._vacancies:
                client = self._client  # it may have been replaced while we waited
                replies = await _execute(client, commands)
            if any(isinstance(reply, ReadOnlyError) for reply in replies):
                self._leave_replica(client)
            return replies
        except (RedisError, OSError) as error:
            # Whatever broke this connection may have broken the pool's others without a sign.
            if client is self._client:
                self._client = _new_client(self.address, self._login, self._greet)
            raise self.explain(error) from None
        finally:
            if self._closed or client is not self._client:
                await _close_idle(client)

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
        connection: AbstractConnection = self._client.connection_pool.make_connection()  # type: ignore[no-untyped-call]
        return connection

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
        await _close_idle(self._client)

    async def _greet(self, connection: Any) -> None:
        await connection.on_connect()
        if self._first_questions:
            questions, on_replies = self._first_questions
            await connection.send_packed_command(connection.pack_commands(questions))
            on_replies([await _reply_on(connection) for _ in questions])

    def _leave_replica(self, client: Redis) -> None:
        """A demoted primary keeps its clients, while its address may now lead to the new one."""
        if client is self._client and time.monotonic() - self.demoted_at >= _REDIAL:
            self.demoted_at = time.monotonic()
            self._client = _new_client(self.address, self._login, self._greet)


def as_dict(reply: list[Any]) -> dict[str, str]:
    """The text fields of a reply that alternates names and values."""
    pairs = zip(reply[::2], reply[1::2], strict=True)
    return {name.decode(): value.decode() for name, value in pairs if isinstance(value, bytes)}


async def _reply_on(connection: AbstractConnection) -> Any:
    try:
        return await connection.read_response()
    except ResponseError as refusal:
        return refusal


def _new_client(address: Address, login: Login, greet: Callable[[Any], Awaitable[None]]) -> Redis:
    options: dict[str, Any] = {"host": address.host, "port": address.port}
    if address.port is None:
        options = {"connection_class": UnixDomainSocketConnection, "path": address.host}
    elif login.tls is not None:
        options |= {"connection_class": SSLConnection, **login.tls}
    pool = ConnectionPool(
        **options,
        username=login.username,
        password=login.password,
        db=login.db,
        protocol=2,
        redis_connect_func=greet,
        driver_info=None,
        socket_timeout=None,
        retry=Retry(NoBackoff(), 0),  # a write whose reply was lost may have been run
    )
    client = Redis(connection_pool=pool)
    client.response_callbacks.clear()  # replies stay as Redis sent them
    return client


async def _execute(client: Any, commands: Sequence[Command]) -> list[Any]:
    if len(commands) == 1:  # nearly every append, and cheaper without a pipeline
        try:
            return [await client.execute_command(*commands[0])]
        except ResponseError as refusal:
            return [refusal]
    pipeline = client.pipeline(transaction=False)
    for command in commands:
        pipeline.execute_command(*command)
    return list(await pipeline.execute(raise_on_error=False))


async def _close_idle(client: Redis) -> None:
    with contextlib.suppress(RedisError, OSError):
        async with asyncio.timeout(_GOODBYE):
            await client.connection_pool.disconnect(inuse_connections=False)


def _reason(error: OSError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its TLS certificate is not trusted ({error.verify_message})"
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason or error})"
    if error.errno and error.errno > 0:
        return os.strerror(error.errno)
    return error.strerror or str(error) or type(error).__name__
