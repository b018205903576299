"""What pushes and replies are sent to. A websocket is one; nothing above it needs to know that."""

from typing import Protocol

from race_server.protocol import Codec


class Subscriber(Protocol):
    @property
    def codec(self) -> Codec: ...

    def send(self, frame: bytes, urgent: bool = False) -> None:
        """Queue a frame without waiting. An `urgent` one goes out before other clients' pushes."""
