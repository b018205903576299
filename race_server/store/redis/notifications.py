"""Tells a server of other servers' appends, which the append script publishes on a channel."""

import asyncio
from typing import Any

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import RedisError

from race_server.store.common import TIMEOUT, OnNotification
from race_server.store.redis.endpoint import Endpoint
from race_server.store.redis.topology import Topology

_QUIET = 1.0  # seconds of silence before a ping asks whether the server is still there
_RECONNECT = 0.1


class Subscriber:
    """Stays subscribed through a current primary, and reports a gap at each new connection."""

    def __init__(
        self, topology: Topology, channel: str, writer: str, notify: OnNotification
    ) -> None:
        self._topology = topology
        self._channel = channel
        self._writer = writer
        self._notify = notify

    async def run(self) -> None:
        attempt = 0
        while True:
            primaries = self._topology.primaries
            endpoint = primaries[attempt % len(primaries)]
            connection = endpoint.new_connection()
            try:
                await self._listen(endpoint, connection)
            except (RedisError, OSError):
                attempt += 1
            finally:
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_RECONNECT)

    async def _listen(self, endpoint: Endpoint, connection: AbstractConnection) -> None:
        loop, demoted_at = asyncio.get_running_loop(), endpoint.demoted_at
        async with asyncio.timeout(TIMEOUT):
            # Nothing is sent on the second channel: it lets the script leave us out of its count.
            await connection.send_command(
                "SUBSCRIBE", self._channel, f"{self._channel}:{self._writer}"
            )
            await connection.read_response()
        loop.call_soon(self._notify, None)
        while endpoint in self._topology.primaries and endpoint.demoted_at == demoted_at:
            message = await _next_message(connection)
            if message[0] == b"message":
                writer, *logs = message[2].decode(errors="replace").split(" ")
                if logs and writer != self._writer:
                    loop.call_soon(self._notify, logs)


async def _next_message(connection: AbstractConnection) -> Any:
    if message := await connection.read_response(timeout=_QUIET):
        return message
    async with asyncio.timeout(TIMEOUT):
        await connection.send_command("PING")
        return await connection.read_response()
