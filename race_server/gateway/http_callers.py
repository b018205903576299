"""Lets the HTTP API use the socket's handlers, for a visitor who has no identity."""

import asyncio
from typing import NamedTuple
from weakref import WeakKeyDictionary

from engine.refusal import Refusal
from race_server.gateway.caller import TooFast
from race_server.gateway.gateway import Gateway
from race_server.gateway.routes import Outcome
from race_server.protocol import JSON
from race_server.protocol.base import Reply, Request
from race_server.transport.addresses import Visitor
from race_server.transport.quotas import AddressQuota, TokenBucket

# No token leads to this id. It is not empty, since that is the host of a match without one.
_PLAYER = "stranger"


class _NoPushes:
    codec = JSON

    def send(self, frame: bytes, is_reply: bool = False) -> None:
        raise AssertionError("an HTTP request subscribes to nothing")


class _AddressQueue(NamedTuple):
    rate: TokenBucket
    lock: asyncio.Lock


class HttpCallers:
    """Treats each address as one socket: it has that rate, and its requests are answered in turn.

    So each wrong code counts before the next is tried. Only for requests that read.
    """

    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._queues: WeakKeyDictionary[AddressQuota, _AddressQueue] = WeakKeyDictionary()

    async def ask(
        self, visitor: Visitor, request: Request[Reply], *, continues: bool = False
    ) -> Outcome:
        """A request that `continues` an answer, with its next page, counts for no rate."""
        gateway = self._gateway
        quota, rate = gateway.quota_of(visitor), gateway.rate_limit
        if quota not in self._queues:
            bucket = TokenBucket(rate, 1000, 2 * rate, gateway.clock())
            self._queues[quota] = _AddressQueue(bucket, asyncio.Lock())
        queue = self._queues[quota]
        if rate and not continues and (wait := queue.rate.wait(gateway.clock())):
            return TooFast(wait, "too_many_requests", "too many requests a second (rate limit)")
        if not continues:
            queue.rate.spend()
        caller = gateway.new_caller(_NoPushes(), quota, None)
        caller.player = caller.name = _PLAYER
        # Like a socket, a request keeps its address's quota from being forgotten.
        quota.connections += 1
        try:
            async with queue.lock:
                answers = asyncio.Queue[Outcome]()
                gateway.routes[request.type_name()].start(caller, request, answers.put_nowait)
                outcome = await answers.get()
                if isinstance(outcome, Refusal) and outcome.code == "not_found":
                    quota.wrong_codes.spend()
                return outcome
        finally:
            quota.connections -= 1
