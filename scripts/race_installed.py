"""Start the `skippy serve` that is installed beside this Python, fetch its pages and race on it.

Arguments, such as `--redis URL`, take the place of a temporary data folder. With `--at URL`, it
starts nothing and uses the server there, such as one in a container. The last word that it prints
is the race's code.
"""

import asyncio
import json
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

from clients.sdk import Client

GAMES = Path(__file__).parents[1] / "tests" / "data" / "conformance" / "games.json"


def fetch(url: str) -> bytes:
    with build_opener(ProxyHandler({})).open(url, timeout=10) as response:
        return bytes(response.read())


def wait_until_healthy(url: str, server: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + 60
    while server.poll() is None and time.monotonic() < deadline:
        try:
            fetch(f"{url}/healthz")
            return
        except OSError:
            time.sleep(0.1)
    sys.exit("the installed server did not come up")


def fetch_web_client(url: str) -> None:
    files = re.findall(r'(?:src|href)="([^":]+\.(?:js|css)\b[^"]*)"', fetch(f"{url}/").decode())
    if not files:
        sys.exit("the home page loads no script or style")
    for file in (*files, "sw.js", "static/pictures/invitation.png"):
        fetch(urljoin(f"{url}/", file))


async def race(url: str) -> str:
    game = json.loads(GAMES.read_text("utf-8"))[0]
    async with asyncio.timeout(60), Client(url, name="Ann") as ann, Client(url, name="Bo") as bo:
        code = await ann.create(seed=game["seed"], countdown=0)
        seats = [await ann.join(code), await bo.join(code)]
        await seats[0].start()
        for seat in seats:
            await seat.until(lambda seat=seat: seat.racing)
            for move in game["win"].split():
                seat.play(move)
                await seat.settled()
        await seat.until(lambda: seat.phase == "finished")
        standings = [(row.name, row.home) for row in seat.standings or []]
    if standings != [("Ann", 104), ("Bo", 104)]:
        sys.exit(f"wrong standings: {standings}")
    return code


def try_server(url: str) -> str:
    fetch_web_client(url)
    return asyncio.run(race(url))


def try_installed_server(store_flags: list[str]) -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    skippy = shutil.which("skippy", path=sysconfig.get_path("scripts"))
    if not skippy:
        sys.exit(f"the command `skippy` is not installed for {sys.executable}")
    # On Windows the server is a child of skippy.exe, and holds its files a moment longer.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        flags = ["--host", "127.0.0.1", "--port", str(port), *(store_flags or ["--data", data])]
        with subprocess.Popen([skippy, "serve", "--rate-limit", "0", *flags]) as server:
            try:
                wait_until_healthy(url, server)
                return try_server(url)
            finally:
                server.terminate()


def main() -> None:
    match sys.argv[1:]:
        case ["--at", url]:
            code = try_server(url.rstrip("/"))
        case store_flags:
            code = try_installed_server(store_flags)
    print(f"The server served its web client and ran the race {code}")


if __name__ == "__main__":
    main()
