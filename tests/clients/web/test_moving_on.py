"""A page leaves a node that is frozen or has lost the store, but sits out the store's outage."""

import pytest
from playwright.async_api import expect

from tests.support.stranding import balanced_pair, cut_off, frozen, is_ready, websockets_on
from tests.support.wire import Wires, eventually

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_behind_one_address(visit, tmp_path):
    async with balanced_pair(tmp_path) as site:
        async with Wires() as wires:
            code = (await (await wires(site)).ok("create", seed="any"))["match"]
        ada, sockets, probes = await visit("Ada", site.url, fresh=True), [], []
        ada.page.on("websocket", lambda socket: sockets.append(socket))
        ada.page.on("request", lambda ask: ask.url.endswith("/readyz") and probes.append(ask))
        await ada.go(f"m/{code}")
        await ada.sees("Not ready")
        await eventually(lambda: sum(map(websockets_on, site.nodes)) == 1)
        here, there = sorted(site.nodes, key=websockets_on, reverse=True)
        for fault in (frozen, cut_off):
            with fault(here):
                await eventually(lambda there=there: websockets_on(there) == 1)
                await expect(ada.page.get_by_text("Reconnecting")).to_have_count(0)
            await eventually(lambda here=here: websockets_on(here) == 0)
            here, there = there, here

        async def other_node_knows():
            return not await is_ready(there)

        # The page would rightly move to a node that had yet to notice the outage.
        with cut_off(there):
            await eventually(other_node_knows)
            site.redis.kill()
            opened, probed = len(sockets), len(probes)
            await eventually(lambda: len(probes) >= probed + 3)
            assert len(sockets) == opened and not sockets[-1].is_closed()
