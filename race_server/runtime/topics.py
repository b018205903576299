"""Topics: a connection subscribes to an aggregate, and is pushed what happens to it."""

from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, Self, TypeVar

from engine.refusal import Refusal
from race_server.protocol import Push
from race_server.runtime.aggregate import Aggregate
from race_server.runtime.aggregate_type import Command, Event, State
from race_server.runtime.presence import Presence
from race_server.runtime.tick import Tick
from race_server.support.clock import Clock
from race_server.support.deadlines import Callback
from race_server.support.limits import Limits
from race_server.support.tasks import Tasks
from race_server.transport.writer import Outbox, broadcast

Kind = TypeVar("Kind")

# A push to this many takes a millisecond, and the next one leaves as long for the writes. Past the
# longest pause, in milliseconds, pushes are merged in the sockets that still wait for their write.
_REACHED_IN_A_MILLISECOND = 20
_LONGEST_PAUSE = 60


class TopicServices(NamedTuple):
    clock: Clock
    limits: Limits
    presence: Presence
    tasks: Tasks
    tick: Tick

    def push_soon(self, push: Callback, not_before: int = 0) -> None:
        """Call `push` once for all changes until then: in this tick, unless the node is busy."""
        self.tick.pushes.set(max(self.clock() + self.tick.push_delay, not_before), push)

    def after_pause(self, receivers: int) -> int:
        """The earliest time for the next push to as many receivers as have just had one."""
        return self.clock() + min(_LONGEST_PAUSE, receivers // _REACHED_IN_A_MILLISECOND)


class Subscriber:
    """One connection, with the topics that it is subscribed to, by the names of their logs."""

    def __init__(self, outbox: Outbox, session: str) -> None:
        self.outbox = outbox
        self.session = session
        self.player = self.name = ""
        self.gone = self.banned = False
        # What each feature remembers of this connection, until its player changes or is banned.
        self.notes: dict[str, Any] = {}
        self.topics: dict[str, Topic[Any, Any, Any]] = {}

    def may_send(self, request_type: str) -> bool:
        """False for a request that is closed to it because its player is `banned`."""
        raise NotImplementedError

    @property
    def may_be_a_stranger(self) -> bool:
        """Whether it came through a tunnel, and has not been linked to a player there."""
        return False

    def push(self, push: Push) -> None:
        broadcast([self.outbox], push)

    def topics_of(self, kind: type[Kind]) -> list[Kind]:
        return [topic for topic in self.topics.values() if isinstance(topic, kind)]

    def announce_name(self) -> None:
        for topic in self.topics.values():
            topic.renamed(self)

    def announce_rights(self) -> None:
        for topic in self.topics.values():
            topic.rights_changed()

    def unsubscribe_all(self) -> None:
        for topic in list(self.topics.values()):
            topic.unsubscribe(self)


class Topic(Generic[State, Command, Event]):
    """The subscribers of one aggregate on this node. A feature's subclass says what to push.

    While it has subscribers it is the aggregate's `observer`, which keeps the aggregate in memory.
    """

    def __init__(
        self, aggregate: Aggregate[State, Command, Event], services: TopicServices
    ) -> None:
        self.aggregate = aggregate
        self.code = aggregate.code
        self.services = services
        self.subscribers: set[Subscriber] = set()

    @classmethod
    def subscribe(
        cls,
        subscriber: Subscriber,
        aggregate: Aggregate[State, Command, Event],
        services: TopicServices,
    ) -> Self:
        """Gives the aggregate's topic, which is made for its first subscriber. Safe to repeat."""
        if subscriber.gone:
            raise Refusal("unavailable", "connection_closed", "the connection has closed")
        topic = aggregate.observer
        if not isinstance(topic, cls):
            topic = aggregate.observer = cls(aggregate, services)
        topic.subscribers.add(subscriber)
        subscriber.topics[aggregate.log] = topic
        return topic

    def unsubscribe(self, subscriber: Subscriber) -> None:
        if subscriber in self.subscribers:
            self.subscribers.remove(subscriber)
            del subscriber.topics[self.aggregate.log]
            if not self.subscribers:
                self.aggregate.observer, self.aggregate.used_at = None, self.services.clock()
            self.left(subscriber)

    def require_subscribed(self, subscriber: Subscriber) -> None:
        """For a request that has waited: its connection may have closed, or changed its player."""
        if subscriber not in self.subscribers:
            raise Refusal(
                "unavailable",
                "connection_changed",
                "the connection changed meanwhile: trying again is safe",
            )

    @property
    def state(self) -> State:
        assert self.aggregate.state is not None
        return self.aggregate.state

    def happened(self, events: Sequence[Event]) -> None:
        """The store has these events, and `state` includes them."""
        raise NotImplementedError

    def rewritten(self) -> None:
        """The log has been folded anew, or can't be read. What was pushed may no longer be true."""
        raise NotImplementedError

    def left(self, subscriber: Subscriber) -> None:
        """It has been unsubscribed."""
        raise NotImplementedError

    def dismiss(self, subscriber: Subscriber, *, is_another_player: bool) -> None:
        """Its player has been banned or unbanned, or else it is about to become another's."""
        if is_another_player:
            self.unsubscribe(subscriber)

    def rights_changed(self) -> None:
        """What some subscriber may do has changed, for a reason that is in no log of this topic."""

    def renamed(self, subscriber: Subscriber) -> None:
        """Its player has a new name."""
