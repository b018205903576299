"""A bare client of the protocol, which shares no code with the SDK and keeps every frame."""

import asyncio
import contextlib
import itertools
import json
from collections import defaultdict

import msgpack
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.conformance import SEED

JSON, MSGPACK = "skippy.v1.json", "skippy.v1.msgpack"
PATIENCE = 60


async def eventually(condition):
    """Poll a plain or async `condition` until it gives something true."""
    async with asyncio.timeout(PATIENCE):
        while True:
            result = condition()
            if result := (await result if asyncio.iscoroutine(result) else result):
                return result
            await asyncio.sleep(0.01)


class Wire:
    def __init__(self, socket):
        self.socket = socket
        self.frames = []
        self.player = self.token = None
        self._ids = itertools.count(1)
        self._unclaimed = []
        self._arrived = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    async def send(self, type, **fields):
        """Without waiting for the reply; gives the request's id."""
        number = next(self._ids)
        message = {"type": type, "id": number, **fields}
        binary = self.socket.subprotocol == MSGPACK
        await self.socket.send(msgpack.packb(message) if binary else json.dumps(message))
        return number

    async def reply(self, number):
        return await self._claim(lambda f: f["type"] in ("ok", "error") and f["id"] == number)

    async def any_reply(self):
        return await self._claim(lambda frame: frame["type"] in ("ok", "error"))

    async def ask(self, type, **fields):
        return await self.reply(await self.send(type, **fields))

    async def ok(self, type, **fields):
        reply = await self.ask(type, **fields)
        assert reply["type"] == "ok", reply
        return reply

    async def refused(self, code, type, **fields):
        reply = await self.ask(type, **fields)
        assert reply.get("code") == code, reply
        return reply

    async def push(self, type, where=lambda _: True):
        """The first such push that no earlier call has given."""
        return await self._claim(lambda frame: frame["type"] == type and where(frame))

    def pushes(self, type):
        return [frame for frame in self.frames if frame["type"] == type]

    async def play(self, code, moves, n=0):
        """A move a message, after `n` actions, all sent before any reply is awaited."""
        sent = [
            await self.send("move", match=code, n=number, moves=[move])
            for number, move in enumerate(moves, n + 1)
        ]
        replies = [await self.reply(number) for number in sent]
        assert [reply.get("n") for reply in replies] == list(range(n + 1, n + 1 + len(moves)))
        assert all(reply["type"] == "ok" for reply in replies), replies
        return replies

    async def closing(self):
        """Wait for the server to hang up; gives the close code and reason."""
        await asyncio.wait_for(asyncio.shield(self._reader), PATIENCE)
        return self.socket.close_code, self.socket.close_reason

    async def close(self):
        self.socket.transport.abort()
        await self._reader

    async def _claim(self, wanted):
        async with asyncio.timeout(PATIENCE):
            while (frame := next(filter(wanted, self._unclaimed), None)) is None:
                assert not self._reader.done(), "the socket has closed"
                self._arrived.clear()
                await self._arrived.wait()
        self._unclaimed.remove(frame)
        return frame

    async def _read(self):
        with contextlib.suppress(ConnectionClosed):
            async for data in self.socket:
                frame = json.loads(data) if isinstance(data, str) else msgpack.unpackb(data)
                self.frames.append(frame)
                self._unclaimed.append(frame)
                self._arrived.set()
        self._arrived.set()


class Wires(contextlib.AsyncExitStack):
    """`await wires(server, "Ada")` connects and says hello, unless the name is None."""

    async def __call__(self, server, name="Ada", *, token=None, codec=MSGPACK, **options):
        scheme = "wss" if getattr(server, "tls", False) else "ws"
        socket = await connect(
            f"{scheme}://127.0.0.1:{server.port}/ws",
            subprotocols=[codec] if codec else None,
            proxy=None,
            max_size=None,
            **{"ping_interval": None, **options},
        )
        wire = Wire(socket)
        self.push_async_callback(wire.close)
        if name is not None:
            welcome = await wire.ok("hello", name=name, token=token)
            wire.player, wire.token = welcome["player"], welcome["token"]
        return wire


async def lobby(host, *guests, **settings):
    """The code of a new match, on the deal that `WIN` wins, which everyone has joined."""
    code = (await host.ok("create", **{"seed": SEED, "countdown": 0, **settings}))["match"]
    for wire in (host, *guests):
        await wire.ok("join", match=code)
    return code


async def race(host, *guests, **settings):
    code = await lobby(host, *guests, **settings)
    await host.ok("start", match=code)
    return code


async def record(wire, code):
    pages = [await wire.ok("record", match=code)]
    while pages[-1]["cursor"]:
        pages.append(await wire.ok("record", match=code, cursor=pages[-1]["cursor"]))
    return "".join(page["text"] for page in pages)


def row(frame, wire):
    """A player's row in a frame. Without one, as in many a `progress`, each field is None."""
    rows = (each for each in frame["players"] if each["player"] == wire.player)
    return next(rows, defaultdict(lambda: None))
