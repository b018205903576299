"""Tells a server of other servers' appends, which `lua/notify.lua` publishes.

Each log has a sharded channel, and one more channel carries all logs.

Nothing is published on a channel that only the writer listens to. Appends in a cluster's slot that
is left half moved are not reported, and the runtime finds them only by comparing heads.
"""

import asyncio
import itertools
from abc import ABC, abstractmethod

from redis.exceptions import AskError, ResponseError

from race_server.store.common import OnNotification
from race_server.store.redis.endpoint import Endpoint
from race_server.store.redis.keys import Keys, name_in
from race_server.store.redis.subscription import Message, Subscription
from race_server.store.redis.topology import Topology

# In seconds.
_TEND = 0.1
_ASK_AGAIN = 1.0


async def channel_warning(endpoint: Endpoint, keys: Keys) -> str | None:
    """What it costs that this server forbids some channels, if it does."""
    published, *sharded = await endpoint.send(
        [
            ("PUBLISH", keys.channel, ""),
            ("SPUBLISH", f"{keys.channel}:probe", ""),
            ("PUBSUB", "SHARDNUMSUB"),
        ]
    )
    if isinstance(published, ResponseError):
        return (
            f"Redis at {endpoint.address} forbids the channel that servers tell each other of "
            f"moves on, so they lag: allow &{keys.channel.removesuffix('hints')}* and +publish"
        )
    if any(isinstance(x, ResponseError) and not isinstance(x, AskError) for x in sharded):
        return (
            f"Redis at {endpoint.address} forbids sharded channels, so every server hears of every "
            "move: allow +ssubscribe +sunsubscribe +spublish +pubsub|shardnumsub"
        )
    return None


class _Subscriber(ABC):
    """Keeps a subscription open to each primary, through failovers and resharding."""

    def __init__(self, topology: Topology, keys: Keys, writer: str, notify: OnNotification) -> None:
        self._topology = topology
        self._keys = keys
        self._writer = writer
        self._notify = notify
        self._subscriptions: dict[Endpoint, Subscription] = {}

    @abstractmethod
    def _receive(self, subscription: Subscription, message: Message) -> None: ...

    async def _renew_subscriptions(self) -> list[Subscription]:
        """Gives the new ones."""
        for endpoint, subscription in list(self._subscriptions.items()):
            if subscription.is_over or endpoint not in self._topology.primaries:
                await self._subscriptions.pop(endpoint).close()
        absent = (each for each in self._topology.primaries if each not in self._subscriptions)
        new = {endpoint: Subscription(endpoint, self._receive) for endpoint in absent}
        self._subscriptions |= new
        return list(new.values())

    async def _close(self) -> None:
        closing, self._subscriptions = self._subscriptions, {}
        await asyncio.gather(*(each.close() for each in closing.values()))


class AllLogsSubscriber(_Subscriber):
    """Reports every log, and a gap each time that it has subscribed on all primaries.

    A cluster takes a message to all its members, so one subscription is enough to read them. But
    a primary counts only its own subscribers, so the others are told that somebody wants theirs.
    """

    async def run(self) -> None:
        for attempt in itertools.count():
            try:
                await self._read_through(attempt)
            finally:
                await self._close()

    async def _read_through(self, attempt: int) -> None:
        """Until the subscription that reads is over."""
        channel, new = self._keys.channel, await self._renew_subscriptions()
        reader = new[attempt % len(new)]
        self._unconfirmed: set[Subscription] = set()
        while reader in (current := self._subscriptions.values()):
            self._unconfirmed = self._unconfirmed.intersection(current).union(new)
            for each in new:
                wanted = channel if each is reader else f"{channel}:wanted"
                each.send("SUBSCRIBE", wanted, f"{channel}:{self._writer}")
            await asyncio.sleep(_TEND)
            new = await self._renew_subscriptions()

    def _receive(self, subscription: Subscription, message: Message) -> None:
        loop = asyncio.get_running_loop()
        match message:
            case [b"message", _, bytes(text)]:
                writer, *logs = text.decode(errors="replace").split(" ")
                if logs and writer != self._writer:
                    loop.call_soon(self._notify, logs)
            case [b"subscribe", *_] if subscription in self._unconfirmed:
                self._unconfirmed.remove(subscription)
                if not self._unconfirmed:
                    loop.call_soon(self._notify, None)
            case ResponseError():
                # Nothing will be heard, so every second is a gap.
                loop.call_soon(self._notify, None)
                loop.call_later(_ASK_AGAIN, subscription.send, "SUBSCRIBE", self._keys.channel)


class ChosenLogsSubscriber(_Subscriber):
    """Reports the logs that were added, each also whenever it has been subscribed to anew.

    Where Redis forbids sharded channels, it gives way to an `AllLogsSubscriber`.
    """

    def __init__(self, topology: Topology, keys: Keys, writer: str, notify: OnNotification) -> None:
        super().__init__(topology, keys, writer, notify)
        # Each chosen log is in one of these two.
        self._heard: dict[str, Subscription] = {}
        self._unheard: set[str] = set()
        self._forbidden = False

    def add(self, log: str) -> None:
        self._unheard.add(log)
        self._subscribe(log)

    def discard(self, log: str) -> None:
        self._unheard.discard(log)
        if subscription := self._heard.pop(log, None):
            subscription.send("SUNSUBSCRIBE", *self._channels(log))

    async def run(self) -> None:
        loop, layout, ask_at = asyncio.get_running_loop(), self._topology.layout, 0.0
        try:
            while not self._forbidden:
                if await self._renew_subscriptions() or layout != self._topology.layout:
                    layout, ask_at = self._topology.layout, 0.0
                    self._leave_former_owners()
                if loop.time() >= ask_at:
                    ask_at = loop.time() + _ASK_AGAIN
                    for log in self._unheard:
                        self._subscribe(log)
                await asyncio.sleep(_TEND)
        finally:
            await self._close()
        await AllLogsSubscriber(self._topology, self._keys, self._writer, self._notify).run()

    def _receive(self, subscription: Subscription, message: Message) -> None:
        if isinstance(message, ResponseError):
            self._forbidden |= _is_forbidden(message)
            return
        kind, channel, *rest = message
        if not (channel and channel.endswith(b"}")):
            return
        log, loop = name_in(channel), asyncio.get_running_loop()
        if kind == b"smessage":
            if rest != [self._writer.encode()]:
                loop.call_soon(self._notify, [log])
        elif kind == b"sunsubscribe":
            # Unless we asked for it, the log's slot has moved.
            if self._heard.get(log) is subscription:
                del self._heard[log]
                self._unheard.add(log)
        elif log in self._unheard and subscription is self._at_owner(log):
            self._unheard.remove(log)
            self._heard[log] = subscription
            loop.call_soon(self._notify, [log])
        elif self._heard.get(log) is not subscription:
            subscription.send("SUNSUBSCRIBE", *self._channels(log))

    def _leave_former_owners(self) -> None:
        for log in [log for log, at in self._heard.items() if at is not self._at_owner(log)]:
            self.discard(log)
            self._unheard.add(log)

    def _subscribe(self, log: str) -> None:
        if subscription := self._at_owner(log):
            subscription.send("SSUBSCRIBE", *self._channels(log))

    def _at_owner(self, log: str) -> Subscription | None:
        topology = self._topology
        return self._subscriptions.get(topology.owner(topology.slot(self._keys.log(log))))

    def _channels(self, log: str) -> tuple[str, str]:
        """Nothing is sent on the second: it lets the script leave us out of its count."""
        channel = self._keys.channel_of(log)
        return channel, f"{channel}:{self._writer}"


def _is_forbidden(refusal: ResponseError) -> bool:
    """ERR is for an unknown command. Other refusals pass, such as a redirection."""
    return refusal.status_code in ("NOPERM", "ERR")
