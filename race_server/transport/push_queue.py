"""Sends pushes to many subscribers without holding up moves, encoding each push only once."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from race_server.protocol.base import Push
from race_server.transport.frames import framed
from race_server.transport.subscriber import Subscriber
from race_server.transport.writer import Writer

# Some subscribers, and the pushes that each of them gets.
Parcel = tuple[Iterable[Subscriber], Sequence[Push]]

_STEPS_AT_A_TIME = 16


class PushQueue:
    """Keeps one match's pushes in order.

    A round gives each subscriber its own pushes. It is made and sent a few subscribers at a time,
    between other work, and any later `push` first completes it.
    """

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        # A list, since there are seldom more than two, and an empty deque is not small.
        self._rounds: list[Iterator[bool]] = []
        self._scheduled = False

    @property
    def busy(self) -> bool:
        return bool(self._rounds)

    def start_round(self, parcels: Iterable[Parcel]) -> None:
        """What `parcels` reads must stay as it is until the round ends, or `finish_round`."""
        self.finish_round()
        self.queue(parcels)

    def queue(self, parcels: Iterable[Parcel]) -> None:
        """Add a round behind those that are under way."""
        self._rounds.append(_deliver(parcels))
        self._schedule()

    def finish_round(self) -> None:
        while self._rounds:
            deque(self._rounds.pop(0), maxlen=0)

    def push(self, subscribers: Iterable[Subscriber], *messages: Push) -> None:
        self._rounds.append(_deliver([(subscribers, messages)]))
        self.finish_round()

    def flush(self) -> None:
        self._scheduled = False
        try:
            if self._rounds and sum(islice(self._rounds[0], _STEPS_AT_A_TIME)) < _STEPS_AT_A_TIME:
                self._rounds.pop(0)
        finally:
            self._schedule()

    def _schedule(self) -> None:
        if self._rounds and not self._scheduled:
            self._scheduled = True
            self._writer.add_maker(self)


def _deliver(parcels: Iterable[Parcel]) -> Iterator[bool]:
    """Sends the parcels, with a step for each parcel and for each subscriber."""
    for subscribers, messages in parcels:
        made: dict[bool, bytes] = {}
        for subscriber in subscribers if messages else ():
            codec = subscriber.codec
            if codec.binary not in made:
                made[codec.binary] = b"".join([framed(codec, each) for each in messages])
            subscriber.send(made[codec.binary])
            yield True
        yield True
