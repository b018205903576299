"""A server on loopback for webhooks to be sent to."""

import asyncio
import contextlib
import json
from collections import deque
from typing import NamedTuple

from tests.support.wire import eventually


class Received(NamedTuple):
    target: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Receiver:
    """`async with Receiver() as receiver`. It gives its `answers` in turn, and then 200.

    An answer is a status, its headers and a body; or None, to say nothing.
    """

    def __init__(self):
        self.posts, self.answers = [], deque()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/hook/t0ken"
        return self

    async def __aexit__(self, *_):
        self._server.close()

    async def got(self, count):
        await eventually(lambda: len(self.posts) >= count)
        return self.posts[count - 1]

    def answer_to(self, post):
        return self.answers.popleft() if self.answers else (200, {}, "")

    async def _serve(self, reader, writer):
        # The sender may be killed in the middle of a post.
        gone = contextlib.suppress(asyncio.IncompleteReadError, ConnectionError)
        with contextlib.closing(writer), gone:
            self.posts.append(post := await _read(reader))
            if answer := self.answer_to(post):
                status, headers, text = answer
                headers = {**headers, "content-length": len(text), "connection": "close"}
                fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
                writer.write(f"HTTP/1.1 {status} X\r\n{fields}\r\n{text}".encode())
            else:
                await reader.read()


async def _read(reader):
    first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
    headers = {name.lower(): value for name, value in (x.split(": ", 1) for x in lines)}
    body = await reader.readexactly(int(headers.get("content-length", 0)))
    return Received(first.split()[1], headers, body)
