"""Brings an earlier release's data up to date, once, beside the races that are going on."""

import asyncio
from contextlib import suppress

from engine.refusal import Refusal
from race_server.admin.rebuilding import rebuild_club
from race_server.club.series import SERIES_LOGS
from race_server.parties.founding import by_code
from race_server.process.node import Node
from race_server.runtime.claims import Claim
from race_server.runtime.runtime import CHORE_SECONDS
from race_server.runtime.server_log import DATA_FORMAT, UPGRADE, pending_upgrades
from race_server.support import logger

# Milliseconds until an upgrade that failed, or whose node died, is begun again. Two at once do no
# harm, so the claim is not renewed.
_CLAIM_LASTS = 600_000


async def finish_upgrade(node: Node) -> None:
    """Does what is left once `load_secret` has marked older data. Ends when any node has."""
    pending, is_done = pending_upgrades(node.store), False

    async def upgrade_when_due() -> None:
        nonlocal is_done
        is_done = not await node.store.count(pending.index)
        claim = Claim(node.store, node.clock, UPGRADE, _CLAIM_LASTS, pending.index)
        if not is_done and await claim.take():
            await _upgrade(node)
            await pending.release([UPGRADE])
            logger.info("data upgraded", format=DATA_FORMAT)

    while not is_done:
        await node.runtime.attempt(upgrade_when_due)
        await asyncio.sleep(CHORE_SECONDS)


async def _upgrade(node: Node) -> None:
    # Older rows lack pace, bans, trends and challenges, and list provisional ratings.
    await rebuild_club(node.store, lambda _: None, gently=True)
    for name in [name async for name in node.store.log_names(SERIES_LOGS)]:
        with suppress(Refusal):  # a damaged series says so to whoever opens it
            await by_code(node.party_services, name.removeprefix(SERIES_LOGS))
