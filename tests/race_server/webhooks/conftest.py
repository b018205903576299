import asyncio
import json
from collections import deque
from typing import NamedTuple

import pytest

from tests.support.wire import eventually


class Received(NamedTuple):
    target: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Receiver:
    """An HTTP server on loopback. It gives its `answers` in turn, and then 200.

    An answer is a status, its headers and a body; or None, to say nothing.
    """

    def __init__(self):
        self.posts, self.answers = [], deque()

    async def got(self, count):
        await eventually(lambda: len(self.posts) >= count)
        return self.posts[count - 1]

    async def serve(self, reader, writer):
        first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = {name.lower(): value for name, value in (x.split(": ", 1) for x in lines)}
        body = await reader.readexactly(int(headers.get("content-length", 0)))
        self.posts.append(Received(first.split()[1], headers, body))
        if answer := self.answers.popleft() if self.answers else (200, {}, ""):
            status, headers, text = answer
            headers = {**headers, "content-length": len(text), "connection": "close"}
            fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
            writer.write(f"HTTP/1.1 {status} X\r\n{fields}\r\n{text}".encode())
        else:
            await reader.read()
        writer.close()


@pytest.fixture
async def receiver():
    receiver = Receiver()
    server = await asyncio.start_server(receiver.serve, "127.0.0.1", 0)
    receiver.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/hook/t0ken"
    yield receiver
    server.close()


discord = pytest.fixture(receiver.__wrapped__, name="discord")
