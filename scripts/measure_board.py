"""Measure the browser's time from a key press to the paint of its move, here and in a release.

Both clients play the same moves alone and in a race, by turns, with the CPU slowed fourfold.
Run it as `.venv/bin/python -m scripts.measure_board`; it needs Chromium and git's history.
"""

import argparse
import asyncio
import contextlib
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.async_api import Browser

from benchmarks.release import LAST_RELEASE, unpack
from engine.game import Move, deal
from scripts import build_web
from tests.conformance import SEED, WIN
from tests.support.browser import PHONE, Visitor, chromium
from tests.support.server import ServerProcess

SLOWDOWN = 4
WARM_UP = 5
# Milliseconds after a move, in which its card lands.
REST = 220

# A message that is posted from a frame's callback arrives once that frame has been painted.
# `work` leaves out the wait for the frame to begin, which is chance.
_TIME_MOVES = """() => {
    window.times = [];
    let pressed, began, handled;
    addEventListener('keydown', ({timeStamp}) => {
        [pressed, began] = [timeStamp, performance.now()];
    }, true);
    addEventListener('keydown', event => {
        if (event.shiftKey) return;
        handled = performance.now();
        requestAnimationFrame(() => {
            const framed = performance.now(), {port1, port2} = new MessageChannel();
            port1.onmessage = () => {
                const now = performance.now();
                times.push({paint: now - pressed, work: handled - began + now - framed});
            };
            port2.postMessage(0);
        });
    });
}"""
# Today's SDK can't read a release's replies, so the page itself creates the race.
_CREATE = """settings => new Promise((created, refused) => {
    const socket = new WebSocket(`ws://${location.host}/ws`);
    const [name, token] = ['name', 'token'].map(key => JSON.parse(localStorage[`skippy.${key}`]));
    const send = request => socket.send(JSON.stringify(request));
    socket.onopen = () => send({type: 'hello', id: 1, protocol: 1, name, token});
    socket.onmessage = ({data}) => {
        const reply = JSON.parse(data);
        if (reply.type === 'error') refused(new Error(reply.message));
        else if (reply.id === 1) send({type: 'create', id: 2, ...settings});
        else if (reply.id === 2) socket.close(), created(reply.match);
    };
})"""


async def play(browser: Browser, url: str, kind: str, moves: int) -> list[dict[str, float]]:
    visitor = await Visitor.open(browser, PHONE, reduced_motion="no-preference")
    await visitor.become(url, "Ada")
    page = visitor.page
    if kind == "alone":
        await visitor.go(f"play?seed={SEED}")
    else:
        await visitor.go()
        await visitor.sees("Race friends")
        await page.wait_for_function("() => localStorage['skippy.token']")
        code = await page.evaluate(_CREATE, {"seed": SEED, "countdown": 0, "bots": [3, 3]})
        await visitor.go(f"m/{code}")
        await visitor.press("Start now")
    await visitor.dealt()
    session = await page.context.new_cdp_session(page)
    await session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    await page.evaluate(_TIME_MOVES)
    line = [Move.parse(move) for move in WIN[: WARM_UP + moves]]
    for move in line:
        await visitor.type_move(*move)
        await page.wait_for_timeout(REST)
    await visitor.shows(deal(SEED).play_all(deal(SEED).board, line))
    times = await page.evaluate("times")
    await page.context.close()
    return times[WARM_UP:]


async def measure(urls: dict[str, str], rounds: int, moves: int) -> None:
    times = defaultdict(list)
    async with chromium() as browser:
        for kind in ("alone", "racing"):
            for turn in range(rounds):
                for name in sorted(urls, reverse=bool(turn % 2)):
                    times[kind, name] += await play(browser, urls[name], kind, moves)
    print("| Game | Client | Median ms | 90th percentile | Median work |\n|---|---|---|---|---|")
    for (kind, name), samples in sorted(times.items()):
        paint = [sample["paint"] for sample in samples]
        work = statistics.median(sample["work"] for sample in samples)
        figures = statistics.median(paint), statistics.quantiles(paint, n=10)[-1], work
        print(f"| {kind} | {name} |", " | ".join(f"{x:.0f}" for x in figures), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=LAST_RELEASE, metavar="COMMIT")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--moves", type=int, default=30)
    options = parser.parse_args()
    build_web.build()
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as servers:
        folder = Path(name)
        unpack(options.against, folder)
        urls = {"this": servers.enter_context(ServerProcess("--data", folder / "this")).url}
        # Python must find the release's server before the one in the current folder.
        path = {"PYTHONSAFEPATH": "1", "PYTHONPATH": name}
        old = servers.enter_context(ServerProcess("--data", folder / "old", env=path))
        urls[options.against] = old.url
        asyncio.run(measure(urls, options.rounds, options.moves))


if __name__ == "__main__":
    main()
