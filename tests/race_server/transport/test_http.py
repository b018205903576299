"""The life of an HTTP connection, on a server that is embedded in the test's own loop."""

import asyncio
import contextlib
import gc
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from race_server.support.limits import Limits
from race_server.transport.http_server import HttpServer
from tests.support.server import ROOT, running
from tests.support.wire import PATIENCE, eventually, race

UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAECAwQFBgcICQoLDA0ODw==\r\nSec-WebSocket-Version: 13\r\n"
)


class Browser:
    """Sends HEAD requests, or any other whose response has no body, on one connection."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def ask(self, line, headers=""):
        self.writer.write(f"{line} HTTP/1.1\r\nHost: here\r\n{headers}\r\n".encode())
        head = await asyncio.wait_for(self.reader.readuntil(b"\r\n\r\n"), PATIENCE)
        return int(head.split()[1])

    async def is_closed(self):
        with contextlib.suppress(ConnectionResetError):
            return await asyncio.wait_for(self.reader.read(), PATIENCE) == b""
        return True


@contextlib.asynccontextmanager
async def browser(server):
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    with contextlib.closing(writer):
        yield Browser(reader, writer)


async def test_one_connection_serves_many_requests_and_then_a_websocket(node):
    async with browser(node) as ada:
        for path, status in [("/", 200), ("/static/sw.js", 200), ("/x", 404), ("/healthz", 200)]:
            assert await ada.ask(f"HEAD {path}") == status
        assert await ada.ask("GET /ws", UPGRADE) == 101
        (connection,) = node.gateway.connections
        tcp = connection._transport.get_extra_info("socket")
        assert tcp.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    async with browser(node) as lost:
        assert await lost.ask("GET /elsewhere", UPGRADE) == 404
    await eventually(lambda: not node.gateway.connections)


async def test_each_response_renews_a_connection_and_half_a_request_does_not(node, clock):
    most_of_the_time = Limits().hello_seconds * 0.6
    async with browser(node) as busy, browser(node) as stuck:
        assert await stuck.ask("HEAD /") == await busy.ask("HEAD /") == 200
        clock.skip(most_of_the_time)
        stuck.writer.write(b"GET / HTTP/1.1\r\nHo")
        assert await busy.ask("HEAD /") == 200
        clock.skip(most_of_the_time)
        assert await stuck.is_closed()
        assert await busy.ask("HEAD /") == 200


async def test_idle_connections_give_way_to_players(launch, wires):
    server = await launch(limits=Limits(unnamed_connections=1))
    async with browser(server) as idle:
        assert await idle.ask("HEAD /") == 200
        await (await wires(server)).ok("ping")
        assert await idle.is_closed()


async def test_headers_without_end_are_refused(node):
    async with browser(node) as ada:
        ada.writer.write(b"GET / HTTP/1.1\r\nCookie: " + b"x" * 2**16)
        assert b" 400 " in await asyncio.wait_for(ada.reader.readline(), PATIENCE)


async def test_a_handler_that_raises_gives_500_and_is_logged(node, monkeypatch, caplog):
    monkeypatch.setattr(node.node.metrics, "render", lambda: 1 / 0)
    async with browser(node) as ada:
        assert await ada.ask("HEAD /metrics") == 500
    (record,) = caplog.records
    assert (record.fields, record.exc_info[0]) == ({"path": "/metrics"}, ZeroDivisionError)
    caplog.clear()


async def test_a_restart_closes_idle_connections_and_finishes_the_request_in_hand(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("race_server.gateway.gateway._DRAIN_SECONDS", PATIENCE)
    asked = asyncio.Event()

    async def check_until_the_restart():
        asked.set()
        assert await idle.is_closed()

    async with contextlib.AsyncExitStack() as stack:
        async with running({"data": tmp_path}) as server:
            idle, waiting = [await stack.enter_async_context(browser(server)) for _ in range(2)]
            assert await idle.ask("HEAD /") == 200
            server.node.store.check = check_until_the_restart
            status = asyncio.create_task(waiting.ask("HEAD /healthz"))
            await asked.wait()
        assert await status == 200 and await waiting.is_closed()


EMBEDDING = """
import asyncio, pathlib, signal, sys
from race_server.app import Config, serve

async def main():
    config = Config(port=0, data=pathlib.Path(sys.argv[1]), ready_deals=0, par=False)
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    async with serve(config) as server:
        assert handlers == [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
        server.node.metrics.render = None
        for path, status in ((b"/static/sw.js", b"200"), (b"/metrics", b"500"), (b"", b"400")):
            reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
            writer.write(b"GET %s HTTP/1.0\\r\\n\\r\\n" % path)
            assert (await reader.read()).split()[1] == status
            writer.close()

asyncio.run(main())
"""


def test_an_embedded_server_takes_no_signals_and_prints_nothing(tmp_path):
    """In a process of its own, since pytest catches log messages that would be printed."""
    command = [sys.executable, "-c", EMBEDDING, tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


async def test_a_proxy_that_is_not_trusted_gets_limits_and_no_metrics(launch, wires):
    server = await launch(limits=Limits(address_connections=1))
    await wires(server, additional_headers={"X-Real-IP": "198.51.100.1"})
    async with browser(server) as forwarded:
        assert await forwarded.ask("HEAD /metrics", "Forwarded: for=198.51.100.2\r\n") == 404
        assert await forwarded.ask("GET /ws", UPGRADE + "X-Forwarded-For: ::1\r\n") == 429
    await wires(server)


async def test_windows_goes_on_accepting_after_a_reset(tmp_path, monkeypatch):
    loop, resets = asyncio.get_running_loop(), [ConnectionResetError()]
    accept = loop.sock_accept

    async def reset_once(listener):
        if resets:
            raise resets.pop()
        return await accept(listener)

    monkeypatch.setattr(loop, "sock_accept", reset_once)
    monkeypatch.setattr(f"{HttpServer.__module__}.sys", SimpleNamespace(platform="win32"))
    async with running({"data": tmp_path}) as server, browser(server) as ada:
        assert await ada.ask("HEAD /healthz") == 200
        assert await ada.ask("GET /ws", UPGRADE) == 101
    assert not resets


@pytest.mark.parametrize("path", ["/skippy-identity", "/record/verify"])
async def test_hanging_up_in_the_middle_of_a_body_is_no_bug(node, path, caplog):
    head = f"POST {path} HTTP/1.1\r\nHost: here\r\nX-Skippy-Identity: /\r\nContent-Length: 99\r\n"
    async with browser(node) as ada:
        ada.writer.write(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert b" 100 " in await ada.reader.readline()
    await eventually(lambda: not node.gateway.connections)
    async with browser(node) as bo:
        await bo.ask("HEAD /healthz")
    assert not [record for record in caplog.records if record.exc_info]


async def test_refusals_leave_nothing_for_the_garbage_collector(node, wires):
    ada = await wires(node)
    code, others = await race(ada), await race(await wires(node, "Bo"))
    gc.collect()
    gc.disable()
    try:
        async with browser(node) as bo:
            for path in ("m", "c", "s", "party", "t", "api/v1/matches", "nowhere", "static"):
                await bo.ask(f"HEAD /{path}/K7QM3X")
            assert await bo.ask("GET /ws", UPGRADE + f"X: {'x' * 9000}\r\n") == 431
        await eventually(lambda: len(node.gateway.connections) == 2)
        await ada.refused("not_found", "look", match="K7QM3X")
        await ada.refused("forbidden", "end", match=others)
        await ada.refused("out_of_order", "undo", match=code, n=9)
        gc.set_debug(gc.DEBUG_SAVEALL)
        gc.collect()
        assert [each for each in gc.garbage if isinstance(each, Exception)] == []
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()
