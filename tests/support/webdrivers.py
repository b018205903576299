"""Firefox and WebKitGTK as Debian ships them, which Playwright can't drive.

Each gives a window with the same calls: `go`, `evaluate` and `act`.
"""

import asyncio
import contextlib
import itertools
import json
import os
import signal
import socket
import subprocess
from http.client import HTTPConnection

from websockets.asyncio.client import connect

from tests.support.needs import need
from tests.support.redis_server import free_port
from tests.support.wire import PATIENCE, eventually

# Remote control already turns off updates, telemetry and the like. Without names to look up,
# what remains can reach nothing but the address that a test gives it.
_FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtabpage.enabled": False,
    "ui.prefersReducedMotion": 1,
}


@contextlib.contextmanager
def _running(command, home, **environment):
    """A browser's processes, in a home folder of their own, where `log` has their output."""
    folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CACHE", "CONFIG", "DATA")}
    inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            command,
            env=inherited | folders | {"HOME": str(home), "TMPDIR": str(home), **environment},
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def _mouse(actions):
    return [{"type": "pointer", "id": "mouse", "actions": actions}]


class _Bidi:
    """A window under WebDriver BiDi."""

    def __init__(self, connection):
        self._connection = connection
        self._ids = itertools.count()
        self.context = None

    async def call(self, method, **params):
        number = next(self._ids)
        await self._connection.send(json.dumps({"id": number, "method": method, "params": params}))
        async with asyncio.timeout(PATIENCE):
            while (reply := json.loads(await self._connection.recv())).get("id") != number:
                pass
        assert reply["type"] == "success", reply
        return reply["result"]

    async def go(self, url):
        await self.call("browsingContext.navigate", context=self.context, url=url, wait="complete")

    async def evaluate(self, expression):
        outcome = await self.call(
            "script.evaluate",
            expression=f"JSON.stringify(({expression}) ?? null)",
            target={"context": self.context},
            awaitPromise=False,
        )
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    async def act(self, *actions):
        await self.call("input.performActions", context=self.context, actions=_mouse(actions))


@contextlib.asynccontextmanager
async def firefox(home):
    program = need("firefox-esr", "firefox")
    lines = (f'user_pref("{k}", {json.dumps(v)});' for k, v in _FIREFOX_PREFERENCES.items())
    (home / "user.js").write_text("\n".join(lines))
    command = [program, "--headless", "--profile", home, "--remote-debugging-port=0", "about:blank"]
    announced = home / "WebDriverBiDiServer.json"
    with _running(command, home, MOZ_CRASHREPORTER_DISABLE="1"):
        port = json.loads(await eventually(lambda: announced.exists() and announced.read_text()))
        address = f"ws://127.0.0.1:{port['ws_port']}/session"
        async with connect(address, proxy=None, max_size=None, ping_interval=None) as connection:
            window = _Bidi(connection)
            await window.call("session.new", capabilities={})
            tree = await window.call("browsingContext.getTree")
            window.context = tree["contexts"][0]["context"]
            yield window


class _Classic:
    """A window under WebDriver's HTTP protocol."""

    def __init__(self, port):
        self._port = port
        self.path = "/session"

    async def call(self, command, body):
        def request():
            with contextlib.closing(HTTPConnection("127.0.0.1", self._port, PATIENCE)) as http:
                http.request("POST", self.path + command, json.dumps(body))
                response = http.getresponse()
                value = json.load(response)["value"]
            assert response.status == 200, value
            return value

        return await asyncio.to_thread(request)

    async def go(self, url):
        await self.call("/url", {"url": url})

    async def evaluate(self, expression):
        return await self.call("/execute/sync", {"script": f"return ({expression})", "args": []})

    async def act(self, *actions):
        await self.call("/actions", {"actions": _mouse(actions)})


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.asynccontextmanager
async def webkit(home):
    port = free_port()
    screen = [need("xvfb-run"), "--auto-servernum", "--server-args=-screen 0 1366x900x24"]
    command = [*screen, need("WebKitWebDriver"), f"--port={port}"]
    with _running(command, home, WEBKIT_DISABLE_COMPOSITING_MODE="1", NO_AT_BRIDGE="1"):
        await eventually(lambda: _listens(port))
        window = _Classic(port)
        window.path += "/" + (await window.call("", {"capabilities": {}}))["sessionId"]
        yield window
