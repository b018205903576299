"""Writes to each socket once for all that it has waiting: replies first, and then pushes."""

import asyncio
from collections.abc import Iterable, Iterator
from typing import Protocol

from race_server.protocol import Codec, Push
from race_server.support.pacing import Backlog
from race_server.support.tasks import Tasks
from race_server.transport.frames import framed

# Writing to more sockets than this would hold up the next move, so it is done as long work.
CROWD = 200
_SOCKETS_A_STEP = 16


class Outbox(Protocol):
    """Where replies and pushes are sent. A websocket is one, which nothing above needs to know."""

    @property
    def codec(self) -> Codec: ...

    def send(self, frame: bytes, is_reply: bool = False) -> None:
        """Queue a frame without waiting. Frames go out in the order in which they were queued."""


class Flushable(Protocol):
    def flush(self) -> None: ...


def broadcast(outboxes: Iterable[Outbox], *pushes: Push) -> None:
    """Queue the same pushes for many connections, encoding them once for each codec."""
    encoded: dict[bool, bytes] = {}
    for outbox in outboxes if pushes else ():
        codec = outbox.codec
        if (frames := encoded.get(codec.binary)) is None:
            frames = encoded[codec.binary] = b"".join([framed(codec, each) for each in pushes])
        outbox.send(frames)


class Writer:
    """The tick ends with `flush`. What is sent outside a tick goes in the loop's next turn."""

    def __init__(self, tasks: Tasks) -> None:
        self._with_replies: list[Flushable] = []
        self._with_pushes: list[Flushable] = []
        self._crowds = Backlog(tasks)
        self._call_soon = asyncio.get_running_loop().call_soon

    def add(self, socket: Flushable, has_reply: bool) -> None:
        if not (self._with_replies or self._with_pushes):
            self._call_soon(self.flush)
        (self._with_replies if has_reply else self._with_pushes).append(socket)

    def flush(self) -> None:
        at_once, self._with_replies = self._with_replies, []
        with_pushes, self._with_pushes = self._with_pushes, []
        # While a crowd is being written to, more than a few sockets are likely to be its own.
        if len(with_pushes) > (_SOCKETS_A_STEP if self._crowds.busy else CROWD):
            self._crowds.add(_flush_in_steps(with_pushes))
        else:
            at_once += with_pushes
        for socket in at_once:
            socket.flush()


def _flush_in_steps(sockets: list[Flushable]) -> Iterator[None]:
    """Pushes that come while a socket waits for its step share its one write."""
    for start in range(0, len(sockets), _SOCKETS_A_STEP):
        for socket in sockets[start : start + _SOCKETS_A_STEP]:
            socket.flush()
        yield
