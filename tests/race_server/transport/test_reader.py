"""What a node reads while it sleeps between ticks, and what it leaves for the next one."""

import asyncio
import socket
import struct
import sys

import pytest

from race_server.transport.reader import Reader
from tests.support.wire import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has epoll")


class Noting(asyncio.Protocol):
    """Without a `reader` it is read by the event loop, as an HTTP connection is."""

    def __init__(self, reader):
        self.reader, self.noted = reader, []

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        if data == b"handshake" and self.reader:
            self.reading = self.reader.take_over(self.transport, self)
        self.noted.append(data)

    def eof_received(self):
        self.noted.append("end")

    def connection_lost(self, error):
        if self.reader:
            self.reading.pause_reading()
        self.noted.append("lost")


@pytest.fixture
async def connected():
    made = []

    async def connect(reader):
        with socket.create_server(("127.0.0.1", 0)) as listener:
            peer, own = socket.create_connection(listener.getsockname()), listener.accept()[0]
        loop = asyncio.get_running_loop()
        transport, protocol = await loop.connect_accepted_socket(lambda: Noting(reader), own)
        made.append((peer, transport))
        peer.sendall(b"handshake")
        await eventually(lambda: protocol.noted)
        protocol.noted.clear()
        return peer, protocol

    yield connect
    for peer, transport in made:
        peer.close()
        transport.abort()
    await asyncio.sleep(0)


async def test_a_resting_reader_leaves_its_sockets_unread_and_the_loop_serves_others(connected):
    reader = Reader()
    (player, websocket), (browser, http) = await connected(reader), await connected(None)
    reader.rest(True)
    player.sendall(b"move")
    browser.sendall(b"page")
    await eventually(lambda: http.noted)
    assert websocket.noted == []
    await eventually(lambda: reader.read() or websocket.noted == [b"move"])

    player.sendall(b"next")
    reader.rest(False)
    await eventually(lambda: websocket.noted == [b"move", b"next"])


async def test_a_paused_socket_is_not_read_until_it_is_resumed(connected):
    reader = Reader()
    (first, paused), (second, other) = await connected(reader), await connected(reader)
    paused.reading.pause_reading()
    first.sendall(b"held")
    second.sendall(b"read")
    await eventually(lambda: other.noted)
    assert paused.noted == []
    paused.reading.resume_reading()
    await eventually(lambda: paused.noted == [b"held"])


async def test_the_end_of_a_stream_is_told_once_and_a_reset_loses_the_connection(connected):
    reader = Reader()
    (polite, ended), (rude, reset) = await connected(reader), await connected(reader)
    polite.close()
    rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    rude.close()
    await eventually(lambda: ended.noted and reset.noted)
    reader.read()
    assert (ended.noted, reset.noted) == (["end"], ["lost"])
