"""A TCP proxy on loopback that fails as networks do, in front of a server that a test started."""

import asyncio
import contextlib


class _Link:
    def __init__(self, client, server):
        self.writers = client, server
        self.dropping_replies = False
        self.silent = False

    def cut(self):
        for writer in self.writers:
            writer.transport.abort()


class Proxy:
    """`async with Proxy(port) as proxy`, then connect to `proxy.port` or `proxy.url`."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.accepted = 0
        self.refusing = False
        self._partitioned = False
        self._losing = None
        self.delay = 0  # seconds for which each read from the server is held
        self.dropped = asyncio.Event()
        self._links = set()
        self._tasks = set()

    async def __aenter__(self):
        self._listener = await asyncio.start_server(self._serve, "127.0.0.1", 0)
        self.port = self._listener.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        return self

    async def __aexit__(self, *_):
        self.refusing = True
        self._listener.close()
        self.cut()
        await asyncio.gather(*self._tasks)

    @property
    def connections(self):
        return len(self._links)

    def cut(self):
        """Reset every open connection."""
        for link in self._links:
            link.cut()

    def drop_replies(self):
        """On the open connections, pass requests on and lose what comes back, setting `dropped`."""
        self.dropped.clear()
        for link in self._links:
            link.dropping_replies = True

    def go_silent(self):
        """Pass nothing more on the open connections, not even their closing, as in a power cut."""
        for link in self._links:
            link.silent = True

    @contextlib.contextmanager
    def partitioned(self):
        """Pass nothing, on new connections too. All are reset when the block ends."""
        self._partitioned = True
        self.go_silent()
        try:
            yield
        finally:
            self._partitioned = False
            self.cut()

    @contextlib.contextmanager
    def losing(self, direction):
        """Lose all `requests`, or all `replies`, on new connections too. Then reset all."""
        self._losing = direction
        try:
            yield
        finally:
            self._losing = None
            self.cut()

    async def _serve(self, from_client, to_client):
        self.accepted += 1
        self._tasks.add(asyncio.current_task())
        try:
            if not self.refusing:
                await self._relay(from_client, to_client)
        except OSError:
            pass
        finally:
            to_client.transport.abort()
            self._tasks.discard(asyncio.current_task())

    async def _relay(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection("127.0.0.1", self.target_port)
        link = _Link(to_client, to_server)
        link.silent = self._partitioned
        self._links.add(link)
        if self.refusing:
            link.cut()
        await asyncio.gather(
            self._pump(link, from_client, to_server, replies=False),
            self._pump(link, from_server, to_client, replies=True),
        )
        self._links.discard(link)
        link.cut()

    async def _pump(self, link, reader, writer, replies):
        try:
            while data := await reader.read(65536):
                if replies and self.delay:
                    await asyncio.sleep(self.delay)
                if replies and link.dropping_replies:
                    self.dropped.set()
                elif not link.silent and self._losing != ("replies" if replies else "requests"):
                    writer.write(data)
                    await writer.drain()
        except OSError:
            pass
        if not link.silent:
            writer.close()
