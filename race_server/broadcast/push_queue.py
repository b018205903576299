"""Sends pushes to many subscribers without holding up moves, encoding each push only once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from race_server.broadcast.subscriber import Subscriber
from race_server.protocol.base import Push
from race_server.transport.frames import framed
from race_server.transport.writer import Writer

# Some subscribers, and the pushes that each of them gets.
Parcel = tuple[Iterable[Subscriber], Sequence[Push]]

_SUBSCRIBERS_AT_A_TIME = 8


class PushQueue:
    """Keeps one match's pushes in order.

    A round gives each subscriber its own pushes. It is made and sent a few subscribers at a time,
    between other work, and any later push first completes it.
    """

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._round: Iterator[tuple[Subscriber, bytes]] | None = None

    @property
    def busy(self) -> bool:
        return self._round is not None

    def start_round(self, parcels: Iterable[Parcel]) -> None:
        """What `parcels` reads must stay as it is until the round ends, or `finish_round`."""
        self.finish_round()
        self._round = _deliveries(parcels)
        self._writer.add(self, urgent=False)

    def finish_round(self) -> None:
        rest, self._round = self._round, None
        for subscriber, frames in rest or ():
            subscriber.send(frames)

    def push(self, subscribers: Iterable[Subscriber], message: Push) -> None:
        self.finish_round()
        for subscriber, frame in _deliveries([(subscribers, [message])]):
            subscriber.send(frame)

    def flush(self) -> None:
        rest, self._round = self._round, None
        some = list(islice(rest or (), _SUBSCRIBERS_AT_A_TIME))
        for subscriber, frames in some:
            subscriber.send(frames)
        if len(some) == _SUBSCRIBERS_AT_A_TIME:
            self._round = rest
            self._writer.add(self, urgent=False)


def _deliveries(parcels: Iterable[Parcel]) -> Iterator[tuple[Subscriber, bytes]]:
    for subscribers, messages in parcels:
        made: dict[bool, bytes] = {}
        for subscriber in subscribers if messages else ():
            codec = subscriber.codec
            if codec.binary not in made:
                made[codec.binary] = b"".join([framed(codec, each) for each in messages])
            yield subscriber, made[codec.binary]
