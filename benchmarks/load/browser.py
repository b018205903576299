"""A slow phone: headless Chromium at a phone's size, and a network with a long round trip."""

import asyncio
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from time import perf_counter

from playwright.async_api import Browser, Page, async_playwright

from benchmarks import servers
from benchmarks.load.wire import HOST

_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# The browser may look up no host but the benchmark's own.
_FLAGS = (
    f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
    "--disable-gpu",
    "--no-proxy-server",
)
SLOWDOWN = 4
_PATIENCE_MS = 60_000

# Presses "Join the race" as soon as it is painted, and notes when that and the lobby were. It runs
# in the page, so that Playwright's own delays are in no figure.
GO_TO_THE_LOBBY = """
const afterPaint = () => new Promise(painted => requestAnimationFrame(() => setTimeout(painted)));
async function button(name) {
    const find = () => [...document.querySelectorAll('button')].find(
        one => one.textContent.trim() === name && !one.disabled && one.offsetParent);
    while (!find()) await new Promise(changed => new MutationObserver((_, observer) => {
        observer.disconnect();
        changed();
    }).observe(document, {subtree: true, childList: true, attributes: true}));
    await afterPaint();
    return find() ?? button(name);
}
button('Join the race').then(join => {
    window.inviteAt = performance.now();
    join.click();
});
button("I'm ready").then(() => window.lobbyAt = performance.now());
"""


@contextlib.asynccontextmanager
async def chromium() -> AsyncIterator[Browser]:
    if not (program := next(filter(None, map(shutil.which, _PROGRAMS)), None)):
        sys.exit(f"This suite needs Chromium: install one of {', '.join(_PROGRAMS)}.")
    # A phone has several cores, so the browser is not confined to the load generator's.
    os.sched_setaffinity(0, servers.ALL_CORES)
    async with async_playwright() as playwright:
        os.sched_setaffinity(0, servers.GENERATOR_CORES)
        async with await playwright.chromium.launch(
            executable_path=program, args=_FLAGS
        ) as browser:
            yield browser


@contextlib.asynccontextmanager
async def phone(browser: Browser) -> AsyncIterator[Page]:
    """A page with an empty cache and no identity."""
    async with await browser.new_context(
        viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True, locale="en-GB"
    ) as context:
        context.set_default_timeout(_PATIENCE_MS)
        yield await context.new_page()


async def slow_down(page: Page, times: int) -> None:
    session = await page.context.new_cdp_session(page)
    await session.send("Emulation.setCPUThrottlingRate", {"rate": times})


async def sites(
    sources: Mapping[str, Path], stack: contextlib.AsyncExitStack
) -> dict[str, servers.Server]:
    """A server for each tree, with the tree's own web client."""
    started = {}
    for name, source in sources.items():
        if (build := source / "scripts" / "build_web.py").exists():
            command = sys.executable, build
            await asyncio.to_thread(subprocess.run, command, stdout=sys.stderr, check=True)
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        node = servers.node("--data", folder, *servers.MOVES_ONLY, source=source)
        started[name] = await stack.enter_async_context(node)
    return started


@contextlib.asynccontextmanager
async def far_away(port: int, round_trip: float) -> AsyncIterator[int]:
    """A port that leads to `port` with this round trip, in seconds.

    Chromium's own emulation would not do: it charges nothing for opening a connection.
    """
    relays: set[asyncio.Task[None]] = set()

    async def relay(from_phone: asyncio.StreamReader, to_phone: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection(HOST, port)
        # TCP's handshake takes a round trip before the phone can send anything.
        open_at = perf_counter() + round_trip
        with contextlib.closing(to_phone), contextlib.closing(to_server):
            await asyncio.gather(
                _pass_on(from_phone, to_server, round_trip / 2, open_at),
                _pass_on(from_server, to_phone, round_trip / 2, open_at),
            )

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        relays.add(asyncio.create_task(relay(reader, writer)))

    with contextlib.closing(await asyncio.start_server(accept, HOST, 0)) as listener:
        try:
            yield listener.sockets[0].getsockname()[1]
        finally:
            for task in relays:
                task.cancel()
            await asyncio.gather(*relays, return_exceptions=True)


async def _pass_on(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, delay: float, open_at: float
) -> None:
    """Reading goes on while earlier data waits, so that delays don't add up."""
    in_flight: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def read() -> None:
        with contextlib.suppress(OSError):
            while data := await reader.read(2**16):
                in_flight.put_nowait((max(perf_counter(), open_at) + delay, data))
        in_flight.put_nowait((perf_counter() + delay, b""))

    async def write() -> None:
        while not writer.is_closing():
            due, data = await in_flight.get()
            await asyncio.sleep(due - perf_counter())
            if data and not writer.is_closing():
                writer.write(data)
            else:
                writer.close()

    await asyncio.gather(read(), write())
