"""One connection that is subscribed to channels of one primary."""

import asyncio
from collections.abc import Callable
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError, ResponseError

from race_server.store.common import TIMEOUT
from race_server.store.redis.endpoint import Command, Endpoint

_QUIET = 1.0  # seconds of silence before a ping asks whether the server is still there

Message = list[Any] | ResponseError


class Subscription:
    """Sends commands in order, and gives `receive` each message, reply and refusal.

    It never reconnects: once it `is_over`, its channels are gone.
    """

    def __init__(
        self, endpoint: Endpoint, receive: Callable[["Subscription", Message], None]
    ) -> None:
        self._endpoint = endpoint
        self._demoted_at = endpoint.demoted_at
        self._receive = receive
        self._unsent: list[Command] = []
        self._to_send = asyncio.Event()
        self._task = asyncio.create_task(self._run())

    @property
    def is_over(self) -> bool:
        return self._task.done() or self._endpoint.demoted_at != self._demoted_at

    def send(self, *command: str) -> None:
        self._unsent.append(command)
        self._to_send.set()

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _run(self) -> None:
        connection = self._endpoint.new_connection()
        try:
            async with asyncio.timeout(TIMEOUT):
                await connection.connect()  # type: ignore[no-untyped-call]
            async with asyncio.TaskGroup() as group:
                group.create_task(self._write(connection))
                group.create_task(self._read(connection))
        except* (RedisError, OSError):
            pass
        finally:
            await connection.disconnect(nowait=True)

    async def _write(self, connection: AbstractConnection) -> None:
        while await self._to_send.wait() and connection.is_connected:
            self._to_send.clear()
            commands, self._unsent = self._unsent, []
            await connection.send_packed_command(connection.pack_commands(commands))

    async def _read(self, connection: AbstractConnection) -> None:
        while True:
            try:
                message = await connection.read_response(timeout=_QUIET)
                if message is None:
                    self.send("PING")
                    async with asyncio.timeout(TIMEOUT):
                        message = await connection.read_response()
            except ResponseError as refusal:
                message = refusal
            if isinstance(message, list | ResponseError):
                self._receive(self, message)
