"""Fuzz targets that go through a real server on a loopback port, in this process."""

import asyncio
import contextlib
import json
import logging
import tempfile
from logging.handlers import BufferingHandler
from pathlib import Path

import msgpack
from websockets.frames import Frame, Opcode

from race_server.support.limits import Limits
from tests.conformance import SEED, WIN
from tests.support.server import running
from tests.support.story import DEALT
from tests.support.wire import JSON, MSGPACK, PATIENCE, Wires, lobby, race

# Stand-ins in the samples, for the codes of matches in each phase and for the other player.
LOBBY, RACING, FINISHED, GUEST = "LLLLLL", "RRRRRR", "FFFFFF", "G" * 20
INPUTS_A_SCENE = 40

_SETTINGS = {"countdown": 1, "time_limit": 60.5, "grace": 9, "goal": 26, "undo": "safe"}
_RUNS = [{"name": "Ada", "steps": [[5, WIN[0]], [9, "+t1-c1"], [12, "undo"], [20, "resign"]]}]
_FIELDS = {
    "hello": {"name": "Ada", "token": None, "bot": False},
    "create": {**_SETTINGS, "seed": SEED, "key": "k", "spectator_delay": 2, "public": True},
    "join": {"match": RACING},
    "watch": {"match": FINISHED, "follow": [GUEST], "offset": 0},
    "ready": {"match": LOBBY, "ready": True},
    "settings": {"match": LOBBY, **_SETTINGS},
    "react": {"match": RACING, "reaction": "wow", "key": "k"},
    "chat": {"match": RACING, "text": "good luck", "key": "k"},
    "lock": {"match": LOBBY, "locked": True},
    "kick": {"match": RACING, "player": GUEST},
    "hand_over": {"match": LOBBY, "player": GUEST},
    "move": {"match": RACING, "n": 2, "moves": ["t1-c1", "s-w"], "auto": True},
    "undo": {"match": RACING, "n": 2},
    "record": {"match": FINISHED, "cursor": "1.2.0123abcd"},
    "keep": {"seed": SEED, "runs": _RUNS, "goal": 26, "key": "k"},
    "hint": {"board": DEALT.board.to_json()},
    "daily": {"day": "2026-12-25", "offset": 0, "limit": 20},
    "history": {"player": GUEST, "offset": 0, "limit": 20},
    "profile": {"player": GUEST},
    "series": {"series": LOBBY},
    "next_round": {"series": LOBBY},
    "rename": {"name": "Ada L"},
    "link": {"code": "K7QM-3XK7", "label": "Phone"},
    "unlink": {"device": GUEST, "player": GUEST},
    **{kind: {"match": LOBBY} for kind in ("look", "start", "leave")},
    **{kind: {"match": RACING} for kind in ("resign", "end", "unwatch")},
    **{kind: {"match": FINISHED} for kind in ("result", "rematch")},
    **{kind: {"offset": 0, "limit": 20} for kind in ("archive", "leaderboard")},
    **{kind: {} for kind in ("ping", "races", "quick", "link_code", "devices", "recovery_key")},
}
REQUESTS = [{"type": kind, "id": 7, **fields} for kind, fields in _FIELDS.items()]
FRAMES = [data for each in REQUESTS for data in (msgpack.packb(each), json.dumps(each).encode())]

_UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: a\r\nOrigin: http://a\r\nUpgrade: websocket\r\n"
    b"Connection: Upgrade\r\nSec-WebSocket-Key: c2tpcHB5LXJhY2UtZnV6eg==\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Protocol: skippy.v1.msgpack\r\n"
    b"X-Forwarded-For: 198.51.100.7\r\n\r\n"
)
_MESSAGES = [
    Frame(Opcode.BINARY, FRAMES[0][:9], fin=False),
    Frame(Opcode.PING, b"there?"),
    Frame(Opcode.CONT, FRAMES[0][9:]),
    Frame(Opcode.TEXT, b"{}"),
    Frame(Opcode.CLOSE, b"\x03\xe8"),
]
# Where a stream waits a moment for the server to answer.
_PAUSE = b"<pause>"
_HEADERS = b"Host: a\r\nAccept-Encoding: gzip\r\n"
_PATHS = (b"/m/K7QM3X", b"/static/sw.js", b"/qr.svg?text=%F0%9F%82%A1", b"/healthz")


def _masked(frame):
    """With a mask of zeros, so that a fuzzer's change to the bytes is one to the message."""
    data = frame.serialize(mask=False)
    return bytes((data[0], data[1] | 0x80, 0, 0, 0, 0)) + data[2:]


STREAMS = [
    *(_UPGRADE + pause + b"".join(map(_masked, _MESSAGES)) for pause in (_PAUSE, b"")),
    *(b"GET %s HTTP/1.1\r\n%s\r\n%s" % (path, _HEADERS, _PAUSE) for path in _PATHS),
]


class LiveServer(contextlib.ExitStack):
    """`with LiveServer() as live`. A target fails if the server logs an error or goes silent."""

    def __enter__(self):
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="skippy-fuzz-")))
        self._errors = BufferingHandler(capacity=1000)
        self._errors.setLevel(logging.ERROR)
        logging.root.addHandler(self._errors)
        self.callback(logging.root.removeHandler, self._errors)
        self._run = self.enter_context(asyncio.Runner()).run
        server = running({"data": folder}, limits=Limits(address_wrong_codes=10**9))
        opened, self._wires, self._inputs = contextlib.AsyncExitStack(), Wires(), 0
        self._server = self._run(opened.enter_async_context(server))
        self.callback(lambda: self._run(opened.aclose()))
        self.callback(lambda: self._run(self._wires.aclose()))
        return self

    def frame(self, data):
        """One message from the host of three matches, which must get exactly one reply."""
        self._check(self._frame(data))

    def stream(self, data):
        """Raw bytes on a new connection, which the server must then close."""
        self._check(self._stream(data))

    def _check(self, work):
        try:
            self._run(asyncio.wait_for(work, PATIENCE))
        finally:
            errors, self._errors.buffer = self._errors.buffer, []
            assert not errors, self._errors.format(errors[0])

    async def _frame(self, data):
        if self._inputs % INPUTS_A_SCENE == 0:
            await self._set_the_scene()
        self._inputs += 1
        for stand_in, real in self._names.items():
            data = data.replace(stand_in.encode(), real.encode())
        is_json = data.startswith((b"{", b"["))
        wire = self._text if is_json else self._binary
        await wire.socket.send(data.decode(errors="replace") if is_json else data)
        reply = await wire.any_reply()
        assert reply["type"] == "ok" or reply["message"].isprintable(), reply
        number = await wire.send("ping")
        assert (await wire.any_reply())["id"] == number

    async def _stream(self, data):
        reader, writer = await asyncio.open_connection("127.0.0.1", self._server.port)
        with contextlib.closing(writer), contextlib.suppress(OSError):
            first, pause, rest = data.partition(_PAUSE)
            writer.write(first)
            if pause:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(reader.read(1), 0.02)
                writer.write(rest)
            writer.write_eof()
            await reader.read()

    async def _set_the_scene(self):
        await self._wires.aclose()
        host = self._binary = await self._wires(self._server, codec=MSGPACK)
        self._text = await self._wires(self._server, token=host.token, codec=JSON)
        guest = await self._wires(self._server, "Bo")
        racing, finished = await race(host, guest), await race(host, guest)
        for code in (racing, finished):
            await host.play(code, WIN[:1])
        await host.ok("end", match=finished)
        waiting = await lobby(host, guest)
        self._names = {LOBBY: waiting, RACING: racing, FINISHED: finished, GUEST: guest.player}
