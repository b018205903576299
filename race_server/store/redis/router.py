"""Getting commands to the servers that hold their keys, and writes to their replicas.

redis-py's cluster client is not used: it sends a redirected write after the WAIT that should cover
it, and one dead primary fails its whole pipeline. `test_library_limits.py` shows both.
"""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from redis.exceptions import AskError, MovedError, NoScriptError, ResponseError

from race_server.store.base import StoreError, StoreReadOnly
from race_server.store.redis.durability import Durability
from race_server.store.redis.endpoint import Command, Endpoint
from race_server.store.redis.scripts import with_source
from race_server.store.redis.topology import Topology
from race_server.store.redis.url import Address

_RESENDS = 5


class Call(NamedTuple):
    slot: int
    command: Command


class Router:
    """Sends commands to the primaries, follows redirections, and has writes confirmed.

    Without `durability` it only reads.
    """

    def __init__(self, topology: Topology, durability: Durability | None) -> None:
        self._topology = topology
        self._durability = durability

    @property
    def confirms_writes(self) -> bool:
        """Whether a write may be followed by WAIT or WAITAOF."""
        return self._durability is not None and self._durability.waits

    async def call(self, key: str, command: Command, *, write: bool = False) -> Any:
        (reply,) = await self.call_all([Call(self._topology.slot(key), command)], write=write)
        return raise_if_error(reply)

    async def call_all(self, calls: Sequence[Call], *, write: bool = False) -> list[Any]:
        """Run the calls, in one pipeline for each server and on all servers at once.

        The replies are in the order of the calls, with a `StoreError` for each that failed.
        """
        if len(calls) == 1:
            return await self._send(self._topology.owner(calls[0].slot), [calls[0].command], write)
        places: dict[Endpoint, list[int]] = {}
        for at, call in enumerate(calls):
            places.setdefault(self._topology.owner(call.slot), []).append(at)
        replies: list[Any] = [None] * len(calls)

        async def send_share(endpoint: Endpoint, share: list[int]) -> None:
            answers = await self._send(endpoint, [calls[at].command for at in share], write)
            for at, answer in zip(share, answers, strict=True):
                replies[at] = answer

        await asyncio.gather(*(send_share(endpoint, share) for endpoint, share in places.items()))
        return replies

    async def _send(
        self, endpoint: Endpoint, commands: list[Command], write: bool, resends: int = _RESENDS
    ) -> list[Any]:
        try:
            replies, shortfall = await self._exchange(endpoint, commands, write)
        except StoreError as error:
            return [error] * len(commands)

        refused = [at for at, reply in enumerate(replies) if isinstance(reply, ResponseError)]
        if not (refused or shortfall):
            return replies
        resent = [
            self._resend(endpoint, commands[at], replies[at], write, resends) for at in refused
        ]
        if shortfall:
            replies = [shortfall] * len(commands)
        for at, reply in zip(refused, await asyncio.gather(*resent), strict=True):
            replies[at] = reply
        return replies

    async def _exchange(
        self, endpoint: Endpoint, commands: list[Command], write: bool
    ) -> tuple[list[Any], StoreError | None]:
        """The replies, and why those that are not refusals do not count, if they don't."""
        if (durability := self._durability) is None:
            if write:
                raise StoreReadOnly(f"Redis at {endpoint.address} was opened only for reading")
            return await endpoint.send(commands), None
        await durability.require_safe(endpoint)
        confirmations = durability.confirmations(endpoint) if write else []
        replies = await endpoint.send([*commands, *confirmations])
        # Sending may have opened a connection, and so found other settings.
        shortfall: StoreError | None = durability.risk(endpoint)
        if write and not shortfall:
            shortfall = durability.shortfall(endpoint, confirmations, replies[len(commands) :])
        return replies[: len(commands)], shortfall

    async def _resend(
        self,
        endpoint: Endpoint,
        command: Command,
        refusal: ResponseError,
        write: bool,
        resends: int,
    ) -> Any:
        """Send a refused command again, but only if the refusal proves that it was not run."""
        if not resends or not isinstance(refusal, NoScriptError | AskError):
            return endpoint.explain(refusal)
        commands = [with_source(command)]
        if isinstance(refusal, AskError):
            endpoint = self._topology.endpoint(
                Address(refusal.host or endpoint.address.host, refusal.port)
            )
            if not isinstance(refusal, MovedError):
                commands.insert(0, ("ASKING",))
        return (await self._send(endpoint, commands, write, resends - 1))[-1]


def raise_if_error(reply: Any) -> Any:
    if isinstance(reply, StoreError):
        raise reply
    return reply
