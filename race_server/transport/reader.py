"""Lets a busy node sleep between its ticks, and then read all its websockets in one go.

Waking up for each message costs more than the rules of a move. So on Linux the websockets are in
an epoll set of their own, which the event loop can stop watching. HTTP, the store and a program
that shares the loop are still served at once.
"""

import asyncio
import os
import select
import sys
from typing import Protocol

from race_server.support import logger

_SOCKETS_AT_ONCE = 1000
_BYTES_AT_ONCE = 65536


class Pausable(Protocol):
    def pause_reading(self) -> None: ...

    def resume_reading(self) -> None: ...


class Reader:
    """While it `is_resting`, sockets are read only by a call to `read`."""

    def __init__(self) -> None:
        self.is_resting = self._is_watched = False
        self._epoll = select.epoll() if sys.platform == "linux" else None
        self._sources: dict[int, _Source] = {}

    def take_over(self, transport: asyncio.Transport, protocol: asyncio.Protocol) -> Pausable:
        """Read for a transport from now on. Pause what this gives when the connection is lost."""
        if self._epoll is None:
            return transport
        transport.pause_reading()
        source = _Source(self, transport, protocol)
        source.resume_reading()
        return source

    def rest(self, is_resting: bool) -> None:
        self.is_resting = is_resting and self._epoll is not None
        self._watch()

    def read(self) -> None:
        """Pass on what has come on each socket."""
        for number, _ in self._epoll.poll(0, _SOCKETS_AT_ONCE) if self._epoll else ():
            source = self._sources[number]
            try:
                if data := os.read(number, _BYTES_AT_ONCE):
                    source.protocol.data_received(data)
                else:
                    source.pause_reading()
                    source.protocol.eof_received()
            except BlockingIOError:
                pass
            except Exception as error:
                if not isinstance(error, OSError):
                    logger.bug("a socket could not be read", error)
                source.transport.abort()

    def add(self, source: "_Source") -> None:
        if self._epoll and source.number not in self._sources:
            self._epoll.register(source.number, select.EPOLLIN)
            self._sources[source.number] = source
            self._watch()

    def discard(self, source: "_Source") -> None:
        # The number of a socket that has closed may be another's by now.
        if self._epoll and self._sources.get(source.number) is source:
            self._epoll.unregister(source.number)
            del self._sources[source.number]
            self._watch()

    def _watch(self) -> None:
        """Without sockets the loop holds no reference to this, so it needs no closing."""
        if self._epoll and self._is_watched != (bool(self._sources) and not self.is_resting):
            self._is_watched, loop = not self._is_watched, asyncio.get_running_loop()
            if self._is_watched:
                loop.add_reader(self._epoll.fileno(), self.read)
            else:
                loop.remove_reader(self._epoll.fileno())


class _Source:
    """The reading half of a transport."""

    __slots__ = ("_reader", "number", "protocol", "transport")

    def __init__(
        self, reader: Reader, transport: asyncio.Transport, protocol: asyncio.Protocol
    ) -> None:
        self._reader, self.transport, self.protocol = reader, transport, protocol
        self.number: int = transport.get_extra_info("socket").fileno()

    def pause_reading(self) -> None:
        self._reader.discard(self)

    def resume_reading(self) -> None:
        self._reader.add(self)
