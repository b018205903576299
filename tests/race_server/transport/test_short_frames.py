"""The shortcuts for short frames give what the library alone would."""

from random import Random
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from websockets.frames import Frame, Opcode

from race_server.protocol import JSON, MSGPACK
from race_server.support import pacing
from race_server.support.limits import Limits
from race_server.transport.frames import framed, short_message
from race_server.transport.socket import Socket

HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)


@pytest.fixture(autouse=True)
def _no_read_waits_its_turn(monkeypatch):
    monkeypatch.setattr(pacing, "is_free", lambda: True)


def sent(data, opcode=Opcode.BINARY, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


def received(*reads, **limits):
    """The messages that a socket makes of these reads, each with whether it was binary."""
    messages = []
    socket = Socket(Mock(limits=Limits(**limits), handshake=Socket.accept))
    socket.connection_made(Mock(is_closing=lambda: False, get_write_buffer_size=lambda: 0))
    socket.data_received(HANDSHAKE)
    socket.receiver = SimpleNamespace(
        busy=False, received=lambda *message: messages.append(message), closed=lambda: None
    )
    for data in reads:
        socket.data_received(data)
    return messages


@pytest.mark.parametrize("codec", [JSON, MSGPACK])
def test_a_reply_of_any_length_is_framed_as_the_library_would(codec):
    for length in (*range(140), *range(65_510, 65_540)):
        message = {"text": "x" * length}
        frame = Frame(Opcode.BINARY if codec.binary else Opcode.TEXT, codec.encode(message))
        assert framed(codec, message) == frame.serialize(mask=False)


def test_every_short_length_is_unmasked():
    for length in range(1, 126):
        data = Random(length).randbytes(length)
        assert short_message(sent(data), 125) == data


async def test_messages_come_out_the_same_wherever_the_stream_is_cut():
    chance = Random(1)
    for _ in range(200):
        lengths = chance.choices([0, 1, 60, 125, 126, 300], k=6)
        messages = [(chance.randbytes(length), chance.random() < 0.5) for length in lengths]
        reads = []
        for data, binary in messages:
            frame = sent(data, Opcode.BINARY if binary else Opcode.TEXT)
            cut = chance.choice([0, chance.randrange(len(frame))])
            if cut and reads and chance.random() < 0.5:
                reads[-1] += frame[:cut]
            elif cut:
                reads.append(frame[:cut])
            reads.append(frame[cut:])
        assert received(*reads) == messages


async def test_the_rest_of_a_frame_is_not_taken_for_a_frame():
    inner = sent(b"inner")
    header = bytes([0x82, 0x80 + len(inner), 0, 0, 0, 0])
    assert received(header, inner, sent(b"next")) == [(inner, True), (b"next", True)]


@pytest.mark.parametrize(
    "reads",
    [
        [Frame(Opcode.BINARY, b"not masked").serialize(mask=False)],
        [b"\xc2" + sent(b"a reserved bit")[1:]],
        [sent(b"", fin=False), sent(b"no continuation")],
        [sent(b"x" * 21)],
        [sent(b"\x03\xe8", Opcode.CLOSE)],
    ],
)
async def test_what_the_library_refuses_ends_the_connection(reads):
    assert received(sent(b"ok"), *reads, sent(b"late"), frame_bytes=20) == [(b"ok", True)]
