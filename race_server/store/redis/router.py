"""Getting commands to the servers that hold their keys, and writes to their replicas."""

import asyncio
from collections.abc import Sequence
from typing import Any, NamedTuple

from redis.exceptions import AskError, MovedError, NoScriptError, ResponseError, TryAgainError

from race_server.store.base import StoreError
from race_server.store.redis.node import Command, Node
from race_server.store.redis.scripts import with_source
from race_server.store.redis.topology import Topology
from race_server.store.redis.url import Address

_REPLICA_WAIT_MS = 1000
_RESENDS = 5
_MIGRATION_PAUSE = 0.02


class Call(NamedTuple):
    slot: int
    command: Command


class Router:
    def __init__(self, topology: Topology, replicas: int) -> None:
        self._topology = topology
        self._replicas = replicas

    async def call(self, key: str, command: Command, *, write: bool = False) -> Any:
        (reply,) = await self.call_all([Call(self._topology.slot(key), command)], write=write)
        return raise_if_error(reply)

    async def call_all(self, calls: Sequence[Call], *, write: bool = False) -> list[Any]:
        """One pipeline a server, all at once. A failure is a `StoreError` in its place."""
        if len(calls) == 1:
            return await self._send(self._topology.owner(calls[0].slot), [calls[0].command], write)
        places: dict[Node, list[int]] = {}
        for at, call in enumerate(calls):
            places.setdefault(self._topology.owner(call.slot), []).append(at)
        replies: list[Any] = [None] * len(calls)

        async def send_share(node: Node, share: list[int]) -> None:
            answers = await self._send(node, [calls[at].command for at in share], write)
            for at, answer in zip(share, answers, strict=True):
                replies[at] = answer

        await asyncio.gather(*(send_share(node, share) for node, share in places.items()))
        return replies

    async def _send(
        self, node: Node, commands: list[Command], write: bool, resends: int = _RESENDS
    ) -> list[Any]:
        wait = [("WAIT", self._replicas, _REPLICA_WAIT_MS)] if write and self._replicas else []
        try:
            replies = await node.send([*commands, *wait])
        except StoreError as error:
            return [error] * len(commands)
        shortfall = self._shortfall(node, replies.pop()) if wait else None

        refused = [at for at, reply in enumerate(replies) if isinstance(reply, ResponseError)]
        resent = [self._resend(node, commands[at], replies[at], write, resends) for at in refused]
        if shortfall:
            replies = [shortfall] * len(commands)
        if refused:
            for at, reply in zip(refused, await asyncio.gather(*resent), strict=True):
                replies[at] = reply
        return replies

    async def _resend(
        self, node: Node, command: Command, refusal: ResponseError, write: bool, resends: int
    ) -> Any:
        """Only these refusals are answered by sending again: each says that nothing was run."""
        if not resends or not isinstance(refusal, NoScriptError | AskError | TryAgainError):
            return node.explain(refusal)
        commands = [with_source(command)]
        if isinstance(refusal, AskError):
            node = self._topology.node(Address(refusal.host or node.address.host, refusal.port))
            if not isinstance(refusal, MovedError):
                commands.insert(0, ("ASKING",))
        elif isinstance(refusal, TryAgainError):
            await asyncio.sleep(_MIGRATION_PAUSE)
        return (await self._send(node, commands, write, resends - 1))[-1]

    def _shortfall(self, node: Node, confirmed: int | ResponseError) -> StoreError | None:
        if isinstance(confirmed, ResponseError):
            return node.explain(confirmed)
        if confirmed < self._replicas:
            return StoreError(
                f"only {confirmed} of {self._replicas} replicas of Redis at {node.address} "
                "confirmed a write"
            )
        return None


def raise_if_error(reply: Any) -> Any:
    if isinstance(reply, StoreError):
        raise reply
    return reply
