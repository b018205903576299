"""Messages for many sockets, serialised once for each subprotocol."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from race_server.protocol import Message
from race_server.transport.frames import framed
from race_server.transport.socket import Socket
from race_server.transport.writer import Writer

Parcel = tuple[Iterable[Socket], Sequence[Message]]

_SOCKETS_AT_A_TIME = 8


class PushQueue:
    """A match's pushes, in order. A round of them is made and sent a few sockets at a time."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._round: Iterator[tuple[Socket, bytes]] | None = None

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
        for socket, frames in rest or ():
            socket.send(frames)

    def push(self, sockets: Iterable[Socket], message: Message) -> None:
        self.finish_round()
        for socket, frame in _deliveries([(sockets, [message])]):
            socket.send(frame)

    def flush(self) -> None:
        rest, self._round = self._round, None
        some = list(islice(rest or (), _SOCKETS_AT_A_TIME))
        for socket, frames in some:
            socket.send(frames)
        if len(some) == _SOCKETS_AT_A_TIME:
            self._round = rest
            self._writer.add(self, urgent=False)


def _deliveries(parcels: Iterable[Parcel]) -> Iterator[tuple[Socket, bytes]]:
    for sockets, messages in parcels:
        made: dict[bool, bytes] = {}
        for socket in sockets if messages else ():
            codec = socket.codec
            if codec.binary not in made:
                made[codec.binary] = b"".join([framed(codec, each) for each in messages])
            yield socket, made[codec.binary]
