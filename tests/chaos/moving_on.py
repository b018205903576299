"""Times how long a node that is frozen, or has lost the store, keeps its players behind nginx."""

import asyncio
import random
import statistics
import tempfile
import time
from pathlib import Path

from clients.sdk import Client
from tests.support.browser import Visitor, chromium
from tests.support.stranding import balanced_pair, cut_off, frozen, websockets_on
from tests.support.wire import eventually

ROUNDS = 6
# Long enough for nginx to try a node again.
RECOVERY = 3


async def main():
    seated, seconds = {}, {}

    def note_browser_frame(frame):
        if '"players"' in frame and '"type":"ok"' in frame:
            seated["browser"] = time.monotonic()

    async def note_sdk_seat(seat):
        await seat.until(lambda: not seat.live)
        await seat.until(lambda: seat.live)
        seated["SDK"] = time.monotonic()

    with tempfile.TemporaryDirectory() as folder:
        async with balanced_pair(Path(folder)) as site, chromium() as browser:
            here, there = site.nodes
            ada = await Visitor.open(browser)
            await ada.become(site.url, "Ada")
            ada.page.on("websocket", lambda socket: socket.on("framereceived", note_browser_frame))
            with cut_off(there):
                await asyncio.sleep(RECOVERY)
                bo = await Client(site.url, name="Bo").__aenter__()
                seat = await bo.join(await bo.create(seed="any"))
                await ada.go(f"m/{seat.code}")
                await ada.sees("Not ready")
            for fault in [frozen, cut_off] * ROUNDS:
                await asyncio.sleep(RECOVERY + random.random())
                assert websockets_on(here) == 2
                seated.clear()
                with fault(here):
                    began = time.monotonic()
                    await note_sdk_seat(seat)
                    await eventually(lambda: len(seated) == 2)
                for client, moment in seated.items():
                    seconds.setdefault((fault.__name__, client), []).append(moment - began)
                here, there = there, here
            await bo.__aexit__(None, None, None)
    for (fault, client), taken in sorted(seconds.items()):
        print(
            f"{fault}, {client}: median {statistics.median(taken):.1f} s, most {max(taken):.1f} s"
        )


if __name__ == "__main__":
    asyncio.run(main())
